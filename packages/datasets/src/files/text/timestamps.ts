const [COLON, POINT, ZERO] = [58, 46, 48];

/**
 * Reads a column of dates with clocks quickly, in any spelling. A cell that differs from a known one only in its minutes and
 * seconds needs no more than those to be read.
 */
export class Timestamps {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  // Of the known cell: where it starts, its length up to the minutes, what follows the seconds, and its hour's time.
  #start = -1;
  #before = 0;
  #after = 0;
  #afterLength = 0;
  #hour = 0;
  // Set by #readMinutes.
  #withinHour = 0;

  constructor(bytes: Uint8Array, view: DataView) {
    [this.#bytes, this.#view] = [bytes, view];
  }

  /** Reads mm, mm:ss or mm:ss.fff, and gives the place after it or −1. */
  #readMinutes(at: number): number {
    const bytes = this.#bytes;
    let seconds = 0;
    for (let weight = 60; ; weight = 1, at++) {
      const tens = bytes[at++] - ZERO;
      const ones = bytes[at++] - ZERO;
      if (!(tens >>> 0 < 6 && ones >>> 0 < 10)) return -1;
      seconds += weight * (10 * tens + ones);
      if (weight === 1 || bytes[at] !== COLON) break;
    }
    let fraction = 0;
    let scale = 1;
    if (bytes[at] === POINT)
      for (let digit; (digit = bytes[++at] - ZERO) >>> 0 < 10; scale *= 10) fraction = 10 * fraction + digit;
    this.#withinHour = 1000 * seconds + (1000 * fraction) / scale;
    return at;
  }

  /** Takes note of a cell whose time is `value`. */
  learn(start: number, end: number, value: number): void {
    const colon = this.#bytes.subarray(start, end).indexOf(COLON);
    const after = colon >= 4 && Number.isFinite(value) ? this.#readMinutes(start + colon + 1) : -1;
    this.#start = after < 0 || after > end ? -1 : start;
    [this.#before, this.#after, this.#afterLength] = [colon + 1, after, end - after];
    this.#hour = Math.round(value - this.#withinHour);
  }

  /** Like `readDecimal`. */
  read(at: number, into: Float64Array, row: number): number {
    const [known, last] = [this.#start, this.#before - 4];
    if (known < 0) return -1;
    const view = this.#view;
    for (let offset = 0; offset < last; offset += 4)
      if (view.getInt32(at + offset, true) !== view.getInt32(known + offset, true)) return -1;
    if (view.getInt32(at + last, true) !== view.getInt32(known + last, true)) return -1;
    const after = this.#readMinutes(at + last + 4);
    if (after < 0) return -1;
    for (let offset = 0; offset < this.#afterLength; offset++)
      if (this.#bytes[after + offset] !== this.#bytes[this.#after + offset]) return -1;
    into[row] = this.#hour + this.#withinHour;
    return after + this.#afterLength;
  }
}
