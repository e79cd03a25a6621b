/** A larger slice is only sampled at each stop. */
export const mostAtEachStop = 1 << 22;

export function clamp(number: number, low: number, high: number): number {
  return Math.max(low, Math.min(number, high));
}

export function product(lengths: number[]): number {
  return lengths.reduce((all, length) => all * length, 1);
}

export function counted(count: number): string {
  return count.toLocaleString("en-US");
}

export interface Range {
  low: number;
  high: number;
}

/** Is undefined if no value is finite. */
export function finiteRange(values: Float64Array): Range | undefined {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return low <= high ? { low, high } : undefined;
}

/** Says how far along a range a value is, from 0 to 1. It works in halves, which cannot overflow. */
export function placeIn({ low, high }: Range, value: number): number {
  const span = high / 2 - low / 2;
  return span > 0 ? (value / 2 - low / 2) / span : 0.5;
}

/** Writes a number for the scale of a plot. */
export function tick(value: number): string {
  if (Number.isSafeInteger(value) && Math.abs(value) < 1e7) {
    return String(value);
  }
  const plain = Math.abs(value) >= 1e-3 && Math.abs(value) < 1e4;
  return plain ? String(Number(value.toPrecision(4))) : value.toExponential(3).replace(/\.?0+e/, "e");
}

/** Rounds the floats in a cell's text. Integers, and 0 digits, leave it as it is. */
export function rounded(text: string, digits: number): string {
  return digits === 0
    ? text
    : text.replace(/\d+\.\d+(e[-+]\d+)?/g, (number) => {
        const short = Number(number).toPrecision(digits);
        return short.length < number.length ? short : number;
      });
}
