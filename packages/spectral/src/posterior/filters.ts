// The spectra of many draws at many frequencies, as matrix products. They are kept as 1/S, which is smooth where S is sharp.
import {
  block,
  type Block,
  multiply,
  type NDArray,
  phasor,
  rowsOf,
  SimdModule,
  spreadOver,
  subBlock,
  transpose,
} from '@bochner/numerics';
import { binaries } from '../generated/magnitudes.js';

/** Draws from the posterior of xₜ = Σ arₖ xₜ₋ₖ + εₜ + Σ maₖ εₜ₋ₖ, one a row. `variance` is that of ε. */
export interface ArmaDraws {
  ar: NDArray;
  ma?: NDArray;
  variance: Float64Array;
}

/**
 * One polynomial or two, with a row for each draw. 1/S(f) is the squared magnitude of the first at e^(−2πif), over that
 * of the second. f is in cycles per sample. A polynomial is folded about its middle, which halves the work: with
 * θⱼ = 2πf (j + ½), the row [c, s] has the squared magnitude (Σ cⱼ cos θⱼ)² + (Σ sⱼ sin θⱼ)².
 */
export type Filters = Block[];

/** Writes scale · (1 + sign · Σ coefficients[k] zᵏ⁺¹) for one draw, folded. */
function fold({ data, shape }: NDArray, draw: number, sign: number, scale: number, into: Block, row: number): void {
  const order = shape[1];
  const half = into.columns >> 1;
  for (let j = 0, at = row * into.stride, middle = draw * order + half - 1; j < half; j++, at++) {
    const early = j === half - 1 ? 1 : sign * data[middle - 1 - j];
    const late = half + j <= order ? sign * data[middle + j] : 0;
    into.data[at] = scale * (late + early);
    into.data[at + half] = scale * (late - early);
  }
}

/** The filters of at most `most` draws, scaled for a one-sided density at the rate `fs`. */
export function filtersOf({ ar, ma, variance }: ArmaDraws, fs: number, most?: number): Filters {
  const chosen = most === undefined ? undefined : spreadOver(variance.length, most);
  const count = (chosen ?? variance).length;
  const [poles, zeros] = (ma?.shape[1] ? [ar, ma] : [ar]).map(({ shape }) => block(count, 2 * (shape[1] >> 1) + 2));
  for (let row = 0; row < count; row++) {
    const draw = chosen ? chosen[row] : row;
    fold(ar, draw, -1, Math.sqrt(fs / (2 * variance[draw])), poles, row);
    if (zeros) fold(ma!, draw, 1, 1, zeros, row);
  }
  return zeros ? [poles, zeros] : [poles];
}

export function lagsOf(filters: Filters): number {
  return Math.max(...filters.map(({ columns }) => columns));
}

const wave = new Float64Array(2);

/** The cosines and the sines that folded polynomials of this many columns need, with a row for each frequency. */
function wavesOf(frequencies: Float64Array, columns: number): Block[] {
  const half = columns >> 1;
  const [cosines, sines] = [block(frequencies.length, half), block(frequencies.length, half)];
  for (let row = 0, at = 0; row < frequencies.length; row++) {
    for (let j = 0; j < half; j++, at++) {
      phasor(frequencies[row] * (j + 0.5), wave, 0);
      cosines.data[at] = wave[0];
      sines.data[at] = wave[1];
    }
  }
  return [cosines, sines];
}

const simd = new SimdModule<Record<'squaredMagnitudes' | 'raiseStretches', (...numbers: number[]) => void>>(binaries);

/** `products` holds, for each polynomial, the operands that give its real and its imaginary part. */
function ratioOfSquares(products: [Block, Block][][]): Block {
  const [{ rows }, { columns }] = products[0][0];
  const count = rows * columns;
  const [imaginary, ...squares] = simd.scratch(count, ...products.map(() => count));
  products.forEach((parts, index) => {
    parts.forEach(([left, right], part) =>
      multiply(left, right, { into: block(rows, columns, part === 0 ? squares[index] : imaginary) }),
    );
    simd.functions.squaredMagnitudes(squares[index].byteOffset, imaginary.byteOffset, count);
  });
  const [top, bottom] = squares;
  if (bottom) for (let i = 0; i < count; i++) top[i] /= bottom[i];
  return block(rows, columns, top);
}

/** 1/S with a row for each frequency, from transposed filters. It is valid until the next call. */
export function inverseByFrequency(transposed: Block[], frequencies: Float64Array): Block {
  return ratioOfSquares(
    transposed.map((filter) =>
      wavesOf(frequencies, filter.rows).map((own, part) => [own, rowsOf(filter, part * own.columns, own.columns)]),
    ),
  );
}

/**
 * Raises each draw's entry of `stretches` to its farthest distance in dB from the median at these frequencies, in units
 * of the distance of the band's edge on that side. `band` holds the lower edge, the median and the upper edge.
 */
export function raiseStretches(
  transposed: Block[],
  frequencies: Float64Array,
  [lower, median, upper]: Float64Array[],
  stretches: Float64Array,
): void {
  const { data, rows, columns } = inverseByFrequency(transposed, frequencies);
  // The imaginary parts come first, and are spent.
  const [kept] = simd.scratch(columns);
  kept.set(stretches);
  for (let row = 0; row < rows; row++) {
    const [down, up] = [lower, upper].map((edge) => 1 / Math.log(median[row] / edge[row]));
    simd.functions.raiseStretches(kept.byteOffset, data.byteOffset + 8 * row * columns, columns, median[row], down, up);
  }
  stretches.set(kept);
}

/** The waves of a grid as `inverseByDraw` needs them. */
export function transposedWaves(filters: Filters, frequencies: Float64Array): Block[] {
  return wavesOf(frequencies, lagsOf(filters)).map((own) => transpose(own));
}

/** 1/S with a row for each of `count` draws from `first` on. It is valid until the next call. */
export function inverseByDraw(filters: Filters, waves: Block[], first: number, count: number): Block {
  return ratioOfSquares(
    filters.map((filter) => {
      const half = filter.columns >> 1;
      return waves.map((own, part) => [subBlock(filter, first, part * half, count, half), rowsOf(own, 0, half)]);
    }),
  );
}
