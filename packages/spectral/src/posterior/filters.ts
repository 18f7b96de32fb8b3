// The spectra of many draws at many frequencies, as matrix products. They are kept as 1/S, which is smooth where S is sharp.
import {
  block,
  type Block,
  multiply,
  type NDArray,
  rowsOf,
  SimdModule,
  spreadOver,
  tabulate,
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
 * of the second. f is in cycles per sample.
 */
export type Filters = Block[];

function polynomials(
  { data, shape: [, order] }: NDArray,
  chosen: Float64Array,
  sign: number,
  scales: Float64Array,
): Block {
  const rows = block(chosen.length, order + 1);
  for (let row = 0; row < chosen.length; row++) {
    rows.data[row * (order + 1)] = scales[row];
    for (let k = 0; k < order; k++)
      rows.data[row * (order + 1) + k + 1] = sign * scales[row] * data[chosen[row] * order + k];
  }
  return rows;
}

/** The filters of at most `most` draws, scaled for a one-sided density at the rate `fs`. */
export function filtersOf({ ar, ma, variance }: ArmaDraws, fs: number, most?: number): Filters {
  const chosen = spreadOver(variance.length, most);
  const poles = polynomials(
    ar,
    chosen,
    -1,
    tabulate(chosen.length, (row) => Math.sqrt(fs / (2 * variance[chosen[row]]))),
  );
  return ma?.shape[1] ? [poles, polynomials(ma, chosen, 1, new Float64Array(chosen.length).fill(1))] : [poles];
}

export function lagsOf(filters: Filters): number {
  return Math.max(...filters.map(({ columns }) => columns));
}

/** Cosines and sines of each frequency (a row) at each lag. */
export function wavesOf(frequencies: Float64Array, lags: number): Block[] {
  const [cosines, sines] = [block(frequencies.length, lags), block(frequencies.length, lags)];
  for (let row = 0; row < frequencies.length; row++) {
    for (let lag = 0; lag < lags; lag++) {
      cosines.data[row * lags + lag] = Math.cos(2 * Math.PI * frequencies[row] * lag);
      sines.data[row * lags + lag] = Math.sin(2 * Math.PI * frequencies[row] * lag);
    }
  }
  return [cosines, sines];
}

const simd = new SimdModule<{ squaredMagnitudes(real: number, imaginary: number, count: number): void }>(binaries);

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
  return ratioOfSquares(transposed.map((filter) => wavesOf(frequencies, filter.rows).map((wave) => [wave, filter])));
}

/** The waves of a grid as `inverseByDraw` needs them. */
export function transposedWaves(filters: Filters, frequencies: Float64Array): Block[] {
  return wavesOf(frequencies, lagsOf(filters)).map((wave) => transpose(wave));
}

/** 1/S with a row for each of `count` draws from `first` on. It is valid until the next call. */
export function inverseByDraw(filters: Filters, waves: Block[], first: number, count: number): Block {
  return ratioOfSquares(
    filters.map((filter) => waves.map((wave) => [rowsOf(filter, first, count), rowsOf(wave, 0, filter.columns)])),
  );
}
