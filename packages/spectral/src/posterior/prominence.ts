/** The indices of the local minima strictly inside `curve`. */
export function dips(curve: Float64Array): number[] {
  const found = [];
  const last = curve.length - 1;
  for (let i = 0, value = curve[0], next; i < last;) {
    for (; i < last && !((next = curve[i + 1]) < value); i++) value = next;
    for (; i < last && (next = curve[i + 1]) < value; i++) value = next;
    if (i < last) found.push(i);
  }
  return found;
}

function rise(curve: Float64Array, dip: number, step: number, enough: number): number {
  let highest = curve[dip];
  for (
    let i = dip + step;
    i >= 0 && i < curve.length && curve[i] >= curve[dip] && highest < enough * curve[dip];
    i += step
  ) {
    if (curve[i] > highest) highest = curve[i];
  }
  return highest / curve[dip];
}

/** Whether the curve rises by the factor `depth` on both sides of a dip before it falls lower. A dip of 1/S is a peak of S. */
export function isProminent(curve: Float64Array, dip: number, depth: number): boolean {
  return rise(curve, dip, -1, depth) >= depth && rise(curve, dip, 1, depth) >= depth;
}
