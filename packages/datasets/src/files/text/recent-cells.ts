const SLOTS = 64;

/** What a column's cells were read as, by their bytes. Labels repeat, and making a string of each is slow. */
export class RecentCells {
  readonly #bytes: Uint8Array;
  readonly #starts = new Int32Array(SLOTS);
  readonly #lengths = new Int32Array(SLOTS).fill(-1);
  readonly #values = new Float64Array(SLOTS);

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  #slotOf(start: number, end: number): number {
    return (end - start + 3 * this.#bytes[start] + 7 * this.#bytes[end - 1]) & (SLOTS - 1);
  }

  get(start: number, end: number): number | undefined {
    const bytes = this.#bytes;
    const slot = this.#slotOf(start, end);
    if (this.#lengths[slot] !== end - start) return undefined;
    for (let known = this.#starts[slot]; start < end;) if (bytes[start++] !== bytes[known++]) return undefined;
    return this.#values[slot];
  }

  set(start: number, end: number, value: number): void {
    const slot = this.#slotOf(start, end);
    this.#starts[slot] = start;
    this.#lengths[slot] = end - start;
    this.#values[slot] = value;
  }
}
