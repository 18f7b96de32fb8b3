// The portable reduction to tridiagonal form, which leaves its reflectors as LAPACK does.
import { dot } from '../../arrays/vectors.js';
import { binaries } from '../../generated/householder.js';
import { SimdModule } from '../../simd.js';
import { block, type Block, rowOf } from '../block.js';
import { type Tridiagonal, unitOf } from './tridiagonal.js';

type Module = SimdModule<{ reflectAndMultiply(matrix: number, size: number, first: number, vectors: number): void }>;

const LARGEST_KEPT = 256;
// WebAssembly's memory ends at 4 GB.
const LARGEST = 16_000;
const NEGLIGIBLE_SQUARE = 1e-200;
// Where v, w, u and p lie among the interleaved vectors.
const [V, W, U, P] = [0, 2, 4, 6];
const placeOf = (index: number): number => 4 * index - 3 * (index & 1);

const kept: Module = new SimdModule(binaries);

/** Applies the pending reflection to row k, which is then finished. */
function finishRow(row: Float64Array, k: number, vectors: Float64Array): void {
  const own = placeOf(k);
  const v = vectors[own + V];
  const w = vectors[own + W];
  for (let j = k; j < row.length; j++) row[j] -= v * vectors[placeOf(j) + W] + w * vectors[placeOf(j) + V];
  vectors[own + V] = vectors[own + W] = vectors[own + U] = 0;
}

/** Turns row k into the reflector that clears it beyond k + 1, and makes that u. Gives what is left at k + 1, and the reflector's scale. */
function makeReflector(row: Float64Array, k: number, vectors: Float64Array): [beside: number, scale: number] {
  const [head, tail] = [row[k + 1], row.subarray(k + 2)];
  const square = dot(tail, tail);
  const isClear = square < NEGLIGIBLE_SQUARE;
  const beside = isClear ? head : (head < 0 ? 1 : -1) * Math.sqrt(head * head + square);
  const factor = isClear ? 0 : 1 / (head - beside);
  vectors[placeOf(k + 1) + U] = 1;
  for (let j = k + 2; j < row.length; j++) vectors[placeOf(j) + U] = row[j] *= factor;
  return [beside, isClear ? 0 : (beside - head) / beside];
}

/** From u and p = A u, the v and w of the next pass. */
function advance(vectors: Float64Array, from: number, size: number, scale: number): void {
  let along = 0;
  for (let j = from; j < size; j++) along += vectors[placeOf(j) + U] * vectors[placeOf(j) + P];
  const share = (scale * along) / 2;
  for (let j = from; j < size; j++) {
    const at = placeOf(j);
    vectors[at + V] = vectors[at + U];
    vectors[at + W] = scale * (vectors[at + P] - share * vectors[at + U]);
    vectors[at + P] = 0;
  }
}

export function portableTridiagonalize(a: Block, { diagonal, beside }: Tridiagonal, scales: Float64Array): void {
  const { rows } = a;
  if (rows > LARGEST)
    throw new RangeError(`Without a native BLAS the limit for eigenvalues is ${LARGEST} rows, got ${rows}.`);
  // A module's memory never shrinks, so a large matrix gets a module that is then dropped.
  const simd: Module = rows <= LARGEST_KEPT ? kept : new SimdModule(binaries);
  const size = rows + (rows % 2);
  const [data, vectors] = simd.scratch(size * size, 4 * size).map((array) => array.fill(0));
  const matrix = block(size, size, data);
  for (let i = 0; i < rows; i++) data.set(rowOf(a, i).subarray(i), i * (size + 1));
  const unit = unitOf(data);
  for (let at = 0; at < data.length; at++) data[at] /= unit;
  for (let at = 0; at < data.length; at += 2 * (size + 1)) data[at + size] = data[at + 1];

  for (let k = 0; k < rows; k++) {
    const row = rowOf(matrix, k);
    finishRow(row, k, vectors);
    diagonal[k] = unit * row[k];
    if (k === rows - 1) break;
    [beside[k], scales[k]] = makeReflector(row, k, vectors);
    beside[k] *= unit;
    rowOf(a, k).set(row.subarray(k + 2, rows), k + 2);
    simd.functions.reflectAndMultiply(data.byteOffset, size, k + (k % 2), vectors.byteOffset);
    advance(vectors, k + 1, size, scales[k]);
  }
}
