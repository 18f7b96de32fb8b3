// The spectra of many draws at many frequencies, as matrix products. They are kept as 1/S, which is smooth where S is sharp.
import { block, type Block, multiply, type NDArray, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/magnitudes.js';

/** Draws from the posterior of xₜ = Σ arₖ xₜ₋ₖ + εₜ, one a row. `variance` is that of ε. */
export interface Draws {
  ar: NDArray;
  variance: Float64Array;
}

/** One row for each draw, such that 1/S(f) = |Σ rowₖ e^(−2πifk)|² for f in cycles per sample. */
export type Filters = Block;

/** The filters of `count` evenly spread draws, scaled for a one-sided density at the rate `fs`. */
export function filtersOf({ ar, variance }: Draws, fs: number, count = variance.length): Filters {
  const order = ar.shape[1];
  const filters = block(count, order + 1);
  for (let row = 0; row < count; row++) {
    const draw = Math.floor(((row + 0.5) * variance.length) / count);
    const scale = Math.sqrt(fs / (2 * variance[draw]));
    filters.data[row * (order + 1)] = scale;
    for (let k = 0; k < order; k++) filters.data[row * (order + 1) + k + 1] = -scale * ar.data[draw * order + k];
  }
  return filters;
}

/** Cosines and sines of each frequency (a row) at each lag. */
export function wavesOf(frequencies: Float64Array, lags: number): Block[] {
  const [cosines, sines] = [block(frequencies.length, lags), block(frequencies.length, lags)];
  frequencies.forEach((frequency, row) => {
    for (let lag = 0; lag < lags; lag++) {
      cosines.data[row * lags + lag] = Math.cos(2 * Math.PI * frequency * lag);
      sines.data[row * lags + lag] = Math.sin(2 * Math.PI * frequency * lag);
    }
  });
  return [cosines, sines];
}

const simd = new SimdModule<{ squaredMagnitudes(real: number, imaginary: number, count: number): void }>(binaries);

/**
 * 1/S from the two products of waves with transposed filters, or of filters with transposed waves.
 * The result is valid until the next call.
 */
export function inversePower(products: [Block, Block][]): Block {
  const [{ rows }, { columns }] = products[0];
  const count = rows * columns;
  const parts = simd.scratch(count, count);
  const [real, imaginary] = products.map(([left, right], index) =>
    multiply(left, right, { into: block(rows, columns, parts[index]) }),
  );
  simd.functions.squaredMagnitudes(real.data.byteOffset, imaginary.data.byteOffset, count);
  return real;
}

/** 1/S of one draw at one frequency, with its first two derivatives in the frequency. */
export function inversePowerAt(filters: Filters, draw: number, frequency: number): [number, number, number] {
  const [cosine, sine] = [Math.cos(2 * Math.PI * frequency), Math.sin(2 * Math.PI * frequency)];
  let x = 0,
    y = 0,
    x1 = 0,
    y1 = 0,
    x2 = 0,
    y2 = 0;
  for (let k = 0, c = 1, s = 0; k < filters.columns; k++) {
    const weight = filters.data[draw * filters.stride + k];
    const [real, imaginary] = [weight * c, weight * s];
    x += real;
    y += imaginary;
    x1 -= k * imaginary;
    y1 += k * real;
    x2 -= k * k * real;
    y2 -= k * k * imaginary;
    const next = c * cosine - s * sine;
    s = s * cosine + c * sine;
    c = next;
  }
  return [x * x + y * y, 4 * Math.PI * (x * x1 + y * y1), 8 * Math.PI ** 2 * (x1 * x1 + y1 * y1 + x * x2 + y * y2)];
}
