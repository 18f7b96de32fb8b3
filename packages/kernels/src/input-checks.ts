import {
  type Block,
  blockOf,
  extent,
  is,
  isList,
  type NDArray,
  type Optional,
  requireFinite,
  rowOf,
  type Rule,
} from '@bochner/numerics';

const ASYMMETRY = 1e-6;
const BAND = 16;
const SMALLEST_SQUARABLE = 1e-140;

export function largestSize(values: Float64Array): number {
  const [low, high] = extent(values);
  return Math.max(-low, high);
}

/**
 * Refuses inputs so small that their products would round to zero, and so lose the angles between them: all of them, or
 * for a kernel that sees `anglesOnly`, any one.
 */
export function requireSquarable(inputs: Block, anglesOnly = false): Block {
  const isLost = (values: Float64Array): boolean =>
    !values.some((value) => Math.abs(value) >= SMALLEST_SQUARABLE) && values.some(Boolean);
  let hasLost = isLost(inputs.data);
  for (let row = 0; anglesOnly && row < inputs.rows; row++) hasLost ||= isLost(rowOf(inputs, row));
  if (hasLost) throw new RangeError(`Inputs below ${SMALLEST_SQUARABLE} are too small to multiply. Scale them up.`);
  return inputs;
}

/** A list that is empty by default. */
export function isListOrEmpty<T>(item: Optional<T>): Rule<readonly T[]> {
  const { expected, accepts } = is.listOf(item);
  return is.satisfying<readonly T[]>(expected, (list) => accepts(list) || (isList(list) && list.length === 0)).or([]);
}

/** Views an array as a finite matrix that is symmetric to within single precision, or says why it is not one. */
export function symmetricMatrix(caller: string, matrix: NDArray): Block {
  requireFinite(`${caller}: the matrix`, matrix);
  const { data, shape } = matrix;
  const [size] = shape;
  if (shape.length !== 2 || size !== shape[1])
    throw new RangeError(`${caller}: expected a square matrix, as gram(x) gives, got the shape [${shape.join(', ')}].`);
  let tolerance = 0;
  // By bands, whose mirror images share cache lines.
  for (let top = 0; top < size; top += BAND) {
    for (let j = top; j < size; j++) {
      for (let i = top, end = Math.min(j, top + BAND); i < end; i++) {
        const gap = Math.abs(data[i * size + j] - data[j * size + i]);
        if (gap > tolerance && gap > (tolerance ||= ASYMMETRY * largestSize(data)))
          throw new RangeError(`${caller}: the matrix is not symmetric at [${i}][${j}].`);
      }
    }
  }
  return blockOf(matrix);
}
