// The eigenproblem of diag(poles) + weight · z zᵀ, for distinct ascending poles and a z of length at most 1 with no zeros.
import { dot } from '../../arrays/vectors.js';
import { type Block, rowOf } from '../block.js';

const MOST_STEPS = 200;

/** Σ squares/(pole − λ) over a range of poles, and its derivative, at λ = origin + offset. */
function partialSums(
  poles: Float64Array,
  squares: Float64Array,
  from: number,
  to: number,
  origin: number,
  offset: number,
): { value: number; slope: number } {
  let value = 0;
  let slope = 0;
  for (let i = from; i < to; i++) {
    const inverse = 1 / (poles[i] - origin - offset);
    const term = squares[i] * inverse;
    value += term;
    slope += term * inverse;
  }
  return { value, slope };
}

/**
 * The root after pole j, as the nearer pole and an offset from it, which keeps its distance to every pole accurate.
 * Each step models the terms on either side by their nearest pole.
 */
function rootAfter(poles: Float64Array, squares: Float64Array, weight: number, j: number): [number, number] {
  const isLast = j === poles.length - 1;
  // The last root lies within `weight` of its pole.
  let gap = isLast ? 2.001 * weight : poles[j + 1] - poles[j];
  let origin = poles[j];
  let offset = gap / 2;
  let low = 0;
  let high = offset;
  for (let step = 0; step < MOST_STEPS; step++) {
    const left = partialSums(poles, squares, 0, j + 1, origin, offset);
    const right = partialSums(poles, squares, j + 1, poles.length, origin, offset);
    const value = 1 / weight + left.value + right.value;
    if (Math.abs(value) <= 2 * Number.EPSILON * (1 / weight + right.value - left.value)) break;
    if (step === 0 && value < 0 && !isLast) [origin, offset, gap, high] = [poles[j + 1], -offset, -gap, 0];
    if (value < 0) low = offset;
    else high = offset;
    const nearSlope = gap > 0 ? left.slope : right.slope;
    const farSlope = gap > 0 ? right.slope : left.slope;
    const near = offset * offset * nearSlope;
    const far = (gap - offset) ** 2 * farSlope;
    const constant = value + offset * nearSlope - (gap - offset) * farSlope;
    const linear = constant * gap + near + far;
    const root = Math.sqrt((constant * gap + far - near) ** 2 + 4 * near * far);
    const modelled = linear > 0 ? (2 * near * gap) / (linear + root) : (linear - root) / (2 * constant);
    if (Math.abs(modelled - offset) <= 2 * Number.EPSILON * Math.abs(offset)) break;
    offset = modelled > low && modelled < high ? modelled : (low + high) / 2;
    if (offset === low || offset === high) break;
  }
  return [origin, offset];
}

/** Gives the eigenvalues, and writes the eigenvectors as rows, with the entry for pole i in column `columns[i]`. */
export function solveSecular(
  poles: Float64Array,
  z: Float64Array,
  weight: number,
  vectors: Block,
  columns: Int32Array,
): Float64Array {
  const { length } = poles;
  const squares = z.map((entry) => entry * entry);
  const [origins, offsets] = [new Float64Array(length), new Float64Array(length)];
  // Gu and Eisenstat's remedy: the z for which the computed roots are exact gives orthogonal vectors.
  const exact = new Float64Array(length).fill(1);
  for (let j = 0; j < length; j++) {
    const [origin, offset] = rootAfter(poles, squares, weight, j);
    origins[j] = origin;
    offsets[j] = offset;
    for (let i = 0; i < length; i++) exact[i] *= (poles[i] - origin - offset) / (i === j ? -1 : poles[i] - poles[j]);
  }
  for (let i = 0; i < length; i++) exact[i] = Math.sign(z[i]) * Math.sqrt(exact[i]);
  for (let j = 0; j < length; j++) {
    const vector = rowOf(vectors, j);
    for (let i = 0; i < length; i++) vector[columns[i]] = exact[i] / (poles[i] - origins[j] - offsets[j]);
    const factor = 1 / Math.sqrt(dot(vector, vector));
    for (let i = 0; i < length; i++) vector[i] *= factor;
  }
  return origins.map((origin, j) => origin + offsets[j]);
}
