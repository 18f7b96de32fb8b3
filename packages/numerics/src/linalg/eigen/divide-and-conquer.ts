// The eigenvectors of a tridiagonal matrix by Cuppen's method: solve its halves, then the rank-one term that joins them.
// Most of the work is in products.
import { tabulate } from '../../arrays/vectors.js';
import { block, type Block, copyBlock, rowOf, rowsOf, subBlock } from '../block.js';
import { portableProduct } from '../portable-product.js';
import { solveSecular } from './secular.js';
import { type Tridiagonal, unitOf, wilkinsonShift } from './tridiagonal.js';

const LARGEST_BY_ROTATIONS = 24;
const MOST_SWEEPS = 60;
// The matrix is scaled to entries of about 1.
const NEGLIGIBLE = 4 * Number.EPSILON;
const PLAIN = { scale: 1, keep: 0, transposeA: false, transposeB: false };
// The halves in which a vector is not zero. Sorted by these, the vectors of either half are adjacent.
const [FIRST, BOTH, SECOND] = [0, 1, 2];

function rotateRows({ data, stride, columns }: Block, i: number, j: number, cosine: number, sine: number): void {
  for (let a = i * stride, b = j * stride, end = a + columns; a < end; a++, b++) {
    const upper = data[a];
    data[a] = cosine * upper + sine * data[b];
    data[b] = cosine * data[b] - sine * upper;
  }
}

/** The implicit QR algorithm. */
function byRotations(values: Float64Array, beside: Float64Array, vectors: Block): void {
  for (let i = 0; i < values.length; i++) vectors.data[i * (vectors.stride + 1)] = 1;
  for (let last = values.length - 1; last > 0; last--) {
    for (let sweeps = 0; Math.abs(beside[last - 1]) > NEGLIGIBLE / 8; sweeps++) {
      if (sweeps === MOST_SWEEPS) throw new Error('The eigenproblem did not converge.');
      let first = last - 1;
      while (first > 0 && Math.abs(beside[first - 1]) > NEGLIGIBLE / 8) first--;
      let lead = values[first] - wilkinsonShift(values[last - 1], values[last], beside[last - 1] ** 2);
      for (let k = first, bulge = beside[first]; k < last; k++) {
        const length = Math.sqrt(lead * lead + bulge * bulge);
        if (length < 1e-150) break;
        const cosine = lead / length;
        const sine = bulge / length;
        if (k > first) beside[k - 1] = length;
        const turn = sine * (values[k + 1] - values[k]) + 2 * cosine * beside[k];
        values[k] += sine * turn;
        values[k + 1] -= sine * turn;
        lead = beside[k] = cosine * turn - beside[k];
        if (k + 1 < last) {
          bulge = sine * beside[k + 1];
          beside[k + 1] *= cosine;
        }
        rotateRows(vectors, k, k + 1, cosine, sine);
      }
    }
  }
}

function ascending(values: Float64Array): number[] {
  return Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
}

function gatherRows(from: Block, order: number[], room: Float64Array): Block {
  const gathered = block(order.length, from.columns, room);
  order.forEach((row, place) => room.set(rowOf(from, row), place * from.columns));
  return gathered;
}

/** Sets aside the vectors that the joint leaves as they are, after turning those of nearly equal values so that one is. */
function deflate(values: Float64Array, z: Float64Array, weight: number, vectors: Block, reach: Uint8Array): number[][] {
  const [moving, settled]: number[][] = [[], []];
  for (const i of ascending(values)) {
    if (weight * Math.abs(z[i]) <= NEGLIGIBLE) {
      settled.push(i);
      continue;
    }
    const before = moving.at(-1);
    if (before !== undefined) {
      const length = Math.sqrt(z[i] ** 2 + z[before] ** 2);
      const [cosine, sine, gap] = [z[i] / length, -z[before] / length, values[i] - values[before]];
      if (Math.abs(gap * cosine * sine) <= NEGLIGIBLE) {
        rotateRows(vectors, before, i, cosine, sine);
        z[i] = length;
        values[before] += sine * sine * gap;
        values[i] -= sine * sine * gap;
        if (reach[i] !== reach[before]) reach[i] = BOTH;
        settled.push(moving.pop()!);
      }
    }
    moving.push(i);
  }
  return [moving, settled];
}

function join(values: Float64Array, vectors: Block, half: number, joint: number, rooms: Float64Array[]): void {
  const { data, stride } = vectors;
  const reach = new Uint8Array(values.length).fill(FIRST).fill(SECOND, half);
  const z = tabulate(
    values.length,
    (i) => Math.SQRT1_2 * (i < half ? data[i * stride + half - 1] : Math.sign(joint) * data[i * stride + half]),
  );
  const weight = 2 * Math.abs(joint);
  const [moving, settled] = deflate(values, z, weight, vectors, reach);
  const count = moving.length;
  if (count === 0) return;
  const order = moving.toSorted((a, b) => reach[a] - reach[b]);
  const places = new Int32Array(values.length);
  order.forEach((row, place) => (places[row] = place));
  const pick = (from: Float64Array, rows: number[]): Float64Array => tabulate(rows.length, (at) => from[rows[at]]);
  const mixing = block(count, count, rooms[0]);
  const columns = Int32Array.from(moving.map((row) => places[row]));
  const roots = solveSecular(pick(values, moving), pick(z, moving), weight, mixing, columns);
  values.set(pick(values, settled), count);
  values.set(roots);

  const old = gatherRows(vectors, [...order, ...settled], rooms[1]);
  copyBlock(rowsOf(old, count, Infinity), rowsOf(vectors, count, Infinity));
  const [inFirst, inSecond] = [SECOND, FIRST].map((other) => order.filter((row) => reach[row] !== other).length);
  for (const [top, depth, left, width] of [
    [0, inFirst, 0, half],
    [count - inSecond, inSecond, half, Infinity],
  ]) {
    const target = subBlock(vectors, 0, left, count, width);
    if (depth > 0)
      portableProduct(target, subBlock(mixing, 0, top, count, depth), subBlock(old, top, left, depth, width), PLAIN);
    else for (let row = 0; row < count; row++) rowOf(target, row).fill(0);
  }
}

function solve(values: Float64Array, beside: Float64Array, vectors: Block, rooms: Float64Array[]): void {
  if (values.length <= LARGEST_BY_ROTATIONS) return byRotations(values, beside, vectors);
  const half = values.length >> 1;
  const joint = beside[half - 1];
  values[half - 1] -= Math.abs(joint);
  values[half] -= Math.abs(joint);
  solve(values.subarray(0, half), beside, subBlock(vectors, 0, 0, half, half), rooms);
  solve(values.subarray(half), beside.subarray(half), subBlock(vectors, half, half), rooms);
  join(values, vectors, half, joint, rooms);
}

export function portableTridiagonalVectors({ diagonal, beside }: Tridiagonal, vectors: Block): void {
  const unit = unitOf(diagonal, beside);
  const [values, joints] = [diagonal, beside].map((entries) => entries.map((entry) => entry / unit));
  const rooms = [0, 0].map(() => new Float64Array(values.length ** 2));
  solve(values, joints, vectors, rooms);
  const order = ascending(values);
  copyBlock(gatherRows(vectors, order, rooms[0]), vectors);
  order.forEach((from, place) => (diagonal[place] = unit * values[from]));
}
