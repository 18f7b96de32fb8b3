// Divides a text file into tiles of whole lines, so that threads can read them in any order.
import { allocateShared, runTiles, type Task } from '@bochner/numerics';
import { readBytes, textOf } from '../source.js';
import { simd } from './assembly.js';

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

export const NEWLINE = 10;
const RETURN = 13;
export const MAX_LINE_BYTES = 16e6;
const TILE_BYTES = 2 ** 18;
const SPARE_BYTES = 32;

/** The text as the first array of `simd.scratch`, with a few line ends after it, and then arrays of these `lengths`. */
export function readTextWith(file: TextFile, from: number, to: number, lengths: number[]): [Buffer, Float64Array[]] {
  const [room, ...arrays] = simd.scratch(Math.ceil((to - from + SPARE_BYTES) / 8), ...lengths);
  const bytes = Buffer.from(room.buffer, room.byteOffset, room.byteLength);
  const read = readBytes(file.descriptor, from, to - from + 1, bytes);
  if (file.hasLoneReturns)
    for (let at = 0; at < read.length; at++) if (read[at] === RETURN && read[at + 1] !== NEWLINE) read[at] = NEWLINE;
  const length = Math.min(read.length, to - from);
  return [bytes.fill(NEWLINE, length, length + SPARE_BYTES).subarray(0, length), arrays];
}

/** Bytes that are valid until the next call on this thread. */
export function readText(file: TextFile, from: number, to: number): Buffer {
  return readTextWith(file, from, to, [])[0];
}

export function linesOf(bytes: Buffer): string[] {
  return textOf(bytes).replaceAll('\r\n', '\n').split('\n');
}

export const countLines: Task<Tiles & { file: TextFile; from: number }> = {
  module: import.meta.url,
  name: 'countLines',
  run({ file, from, starts, firstLines }, tile) {
    const start = from + tile * TILE_BYTES;
    const bytes = readText(file, start, Math.min(file.size, start + TILE_BYTES));
    const isUnended = start + bytes.length === file.size && bytes.at(-1) !== NEWLINE;
    firstLines[tile + 1] =
      simd.functions.countLines(bytes.byteOffset, bytes.byteOffset + bytes.length) + Number(isUnended);
    starts[tile + 1] = start + (isUnended ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1);
  },
};

/** The tiles from the byte `from` on, which is on the line `line`. Their lines count from 0. */
export function tilesOf(file: TextFile, from: number, line: number): Tiles {
  const count = Math.ceil((file.size - from) / TILE_BYTES);
  const [starts, firstLines] = [allocateShared(count + 1), allocateShared(count + 1)];
  const workload = { label: 'Counting lines', tiles: count, nanoseconds: 0.3 * file.size };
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
