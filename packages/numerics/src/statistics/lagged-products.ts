import { MAX_FFT_LENGTH, quickLength, realFft } from '../fft.js';
import { binaries } from '../generated/lagged-products.js';
import { checkpoint } from '../interrupt.js';
import { SimdModule } from '../simd.js';

const simd = new SimdModule<{
  subtract(x: number, count: number, level: number): void;
  accumulate(x: number, count: number, sums: number, lags: number): void;
}>(binaries);

// Summing in chunks keeps rounding small and the samples in cache.
const CHUNK = 2048;
const FFT_FROM_LAGS = 300;

function byFft(x: Float64Array, maxLag: number, level: number): Float64Array {
  const size = quickLength(x.length + maxLag);
  const work = new Float64Array(size);
  for (let t = 0; t < x.length; t++) work[t] = x[t] - level;
  const spectrum = realFft(work);
  for (let k = 0; k <= size / 2; k++)
    work[k] = work[k && size - k] = (spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2) / size;
  const [products, sums] = [realFft(work), new Float64Array(maxLag + 1)];
  for (let lag = 0; lag <= maxLag && lag < x.length; lag++) sums[lag] = products[2 * Math.min(lag, size - lag)];
  return sums;
}

/** Σ (xₜ − level) (xₜ₊ₖ − level) for k from 0 to `maxLag`. */
export function laggedProducts(x: Float64Array, maxLag: number, level = 0): Float64Array {
  if (maxLag >= FFT_FROM_LAGS && x.length + maxLag <= MAX_FFT_LENGTH) return byFft(x, maxLag, level);
  const lags = 8 * Math.ceil((maxLag + 1) / 8);
  const [window, sums] = simd.scratch(CHUNK + lags, lags);
  sums.fill(0);
  for (let start = 0; start < x.length; start += CHUNK) {
    checkpoint();
    const part = x.subarray(start, start + window.length);
    window.set(part);
    if (level !== 0) simd.functions.subtract(window.byteOffset, part.length, level);
    if (part.length < window.length) window.fill(0, part.length, part.length + lags + 3);
    const count = Math.min(CHUNK, part.length);
    simd.functions.accumulate(window.byteOffset, 4 * Math.ceil(count / 4), sums.byteOffset, lags);
  }
  return sums.slice(0, maxLag + 1);
}
