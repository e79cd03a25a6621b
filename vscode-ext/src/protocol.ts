// What passes between the viewer's page, the extension and the adapter. See docs/requests.md.

export interface Run {
  axis: number;
  count?: number;
  step?: number;
}

export interface Selection {
  fold?: number[];
  start?: number[];
  axes?: Run[];
}

export interface ArrayInfo {
  type: string;
  /** Absent if the items are not numbers. */
  dtype?: string;
  shape: number[];
  variablesReference: number;
}

export interface Histogram {
  nan: number;
  infinite: number;
  min?: string;
  max?: string;
  edges: number[];
  counts: number[];
}

export type Part = Selection & { variablesReference: number };

/** The requests that the page can make. */
export interface Requests {
  arrayCells: { arguments: Part; body: { shape: number[]; cells: string[] } };
  arrayFloats: { arguments: Part; body: { shape: number[]; data: string } };
  arrayHistogram: { arguments: Part & { bins: number }; body: Histogram };
  arrayFind: { arguments: Part & { what: "nan" | "inf"; after: number[] }; body: { index?: number[] } };
}

/** The array as it is at one stop. */
export interface Sighting {
  expression: string;
  info: ArrayInfo;
  /** Counts the session's stops. */
  stop: number;
  /** Tells the array from others of the same name: it names the session and the function. */
  origin: string;
  /** The width of the kernel's launch, if the array is a buffer with an item for each work-item. */
  launchWidth?: number;
}

export type ToPage =
  | { kind: "array"; sighting: Sighting }
  | { kind: "failure"; expression: string; message: string }
  | { kind: "stale"; message: string }
  | { kind: "reply"; id: number; body?: unknown; error?: string };

export type FromPage =
  | { kind: "ready" }
  | { kind: "expression"; expression: string }
  | { kind: "export"; slice: Selection | undefined }
  | { kind: "request"; id: number; command: keyof Requests; arguments: Part };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
