// Divides a text file into tiles of whole lines, so that threads can read them in any order.
import { allocateShared, runTiles, type Task } from '@bochner/numerics';
import { readBytes } from '../source.js';

export interface TextFile {
  descriptor: number;
  size: number;
  /** Whether a carriage return alone ends a line, as on old Macs. */
  hasLoneReturns: boolean;
}

/** Tile t has the bytes from `starts[t]` up to `starts[t + 1]`, and likewise the lines. */
export interface Tiles {
  starts: Float64Array;
  firstLines: Float64Array;
}

export const [NEWLINE, RETURN] = [10, 13];
export const MAX_LINE_BYTES = 16e6;
const TILE_BYTES = 2 ** 18;
const SPARE_BYTES = 16;

let scratch = Buffer.alloc(0);

/** Bytes that are valid until the next call on this thread. A few line ends follow them in their buffer. */
export function readText({ descriptor, hasLoneReturns }: TextFile, from: number, to: number): Buffer {
  if (scratch.length < to - from + SPARE_BYTES) scratch = Buffer.allocUnsafeSlow(to - from + TILE_BYTES);
  const read = readBytes(descriptor, from, to - from + 1, scratch);
  if (hasLoneReturns)
    for (let at = 0; at < read.length; at++) if (read[at] === RETURN && read[at + 1] !== NEWLINE) read[at] = NEWLINE;
  const length = Math.min(read.length, to - from);
  return scratch.fill(NEWLINE, length, length + SPARE_BYTES).subarray(0, length);
}

function countNewlines(bytes: Buffer): number {
  const words = new Int32Array(bytes.buffer, 0, (bytes.length + 3) >> 2);
  let count = bytes.length - 4 * words.length;
  for (let at = 0; at < words.length;) {
    // Each byte of `lanes` counts the line ends at one of a word's four places.
    let lanes = 0;
    for (const end = Math.min(words.length, at + 63); at < end; at++) {
      const word = words[at] ^ 0x0a0a0a0a;
      lanes = (lanes + ((~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101)) | 0;
    }
    count += Math.imul(lanes, 0x01010101) >>> 24;
  }
  return count;
}

export const countLines: Task<Tiles & { file: TextFile; from: number }> = {
  module: import.meta.url,
  name: 'countLines',
  run({ file, from, starts, firstLines }, tile) {
    const start = from + tile * TILE_BYTES;
    const bytes = readText(file, start, Math.min(file.size, start + TILE_BYTES));
    const isUnended = start + bytes.length === file.size && bytes.at(-1) !== NEWLINE;
    firstLines[tile + 1] = countNewlines(bytes) + Number(isUnended);
    starts[tile + 1] = start + (isUnended ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1);
  },
};

/** The tiles from the byte `from` on, which is on the line `line`. Their lines count from 0. */
export function tilesOf(file: TextFile, from: number, line: number): Tiles {
  const count = Math.ceil((file.size - from) / TILE_BYTES);
  const [starts, firstLines] = [allocateShared(count + 1), allocateShared(count + 1)];
  const workload = { label: 'Counting lines', tiles: count, nanoseconds: 0.8 * file.size };
  runTiles(countLines, { file, from, starts, firstLines }, workload);
  starts[0] = from;
  for (let tile = 1; tile <= count; tile++) {
    if (firstLines[tile] === 0) starts[tile] = starts[tile - 1];
    firstLines[tile] += firstLines[tile - 1];
    if (starts[tile] - starts[tile - 1] > MAX_LINE_BYTES)
      throw new Error(`line ${line + firstLines[tile - 1]} is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB.`);
  }
  return { starts, firstLines };
}
