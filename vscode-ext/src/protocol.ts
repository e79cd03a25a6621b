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
  /** Makes the fields of records a further axis. */
  fields?: boolean;
}

/** A column of a table of records. */
export interface Field {
  name: string;
  /** The names and indexes that lead to it. */
  path: (string | number)[];
  dtype?: string;
}

/** What can be exported, besides the whole array. */
export interface Exportable {
  slice?: Selection;
  picture?: Selection & { picture: string };
}

export interface ArrayInfo {
  type: string;
  /** Absent if the items are not numbers. */
  dtype?: string;
  /** Present if they are records. */
  fields?: Field[];
  shape: number[];
  /** Absent if the array is computed. */
  storage?: string;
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
  arrayFloats: { arguments: Part & { keepNonFinite: boolean }; body: { shape: number[]; data: string } };
  arrayHistogram: { arguments: Part & { bins: number }; body: Histogram };
  arrayFind: { arguments: Part & { what: "nan" | "inf"; after: number[] }; body: { index?: number[] } };
}

/** The array as it is at one stop. */
export interface Sighting {
  expression: string;
  info: ArrayInfo;
  /** Counts the session's stops. */
  stop: number;
  /** Tells the array from others of the same name: see identity.ts. */
  identity?: string;
  /** The width of the kernel's launch, if the array is a buffer with an item for each work-item. */
  launchWidth?: number;
}

export type ToPage =
  | { kind: "array"; sighting: Sighting }
  | { kind: "failure"; expression: string; message: string }
  | { kind: "stale"; expression: string; message: string }
  | { kind: "reply"; id: number; body?: unknown; error?: string };

export type FromPage =
  | { kind: "ready" }
  | { kind: "expression"; expression: string }
  | { kind: "export"; parts: Exportable }
  | { kind: "request"; id: number; command: keyof Requests; arguments: Part };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
