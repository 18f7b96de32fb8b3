import { realFft } from '../fft.js';
import { binaries } from '../generated/lagged-products.js';
import { checkpoint } from '../interrupt.js';
import { SimdModule } from '../simd.js';

const simd = new SimdModule<{ accumulate(x: number, count: number, sums: number, lags: number): void }>(binaries);

// Summing in chunks keeps rounding small and the samples in cache.
const CHUNK = 2048;
const FFT_FROM_LAGS = 600;

function byFft(x: Float64Array, maxLag: number): Float64Array {
  const size = 2 ** Math.ceil(Math.log2(x.length + maxLag));
  const work = new Float64Array(size);
  work.set(x);
  const spectrum = realFft(work);
  for (let k = 0; k <= size / 2; k++)
    work[k] = work[(size - k) % size] = (spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2) / size;
  const products = realFft(work);
  return new Float64Array(maxLag + 1).map((_, lag) => (lag < x.length ? products[2 * lag] : 0));
}

/** Σ xₜ xₜ₊ₖ for k from 0 to `maxLag`. */
export function laggedProducts(x: Float64Array, maxLag: number): Float64Array {
  if (maxLag >= FFT_FROM_LAGS) return byFft(x, maxLag);
  const lags = 8 * Math.ceil((maxLag + 1) / 8);
  const [window, sums] = simd.scratch(CHUNK + lags, lags);
  sums.fill(0);
  for (let start = 0; start < x.length; start += CHUNK) {
    checkpoint();
    const part = x.subarray(start, start + window.length);
    window.fill(0, part.length, part.length + lags + 1).set(part);
    const count = Math.min(CHUNK, part.length);
    simd.functions.accumulate(window.byteOffset, count + (count % 2), sums.byteOffset, lags);
  }
  return sums.slice(0, maxLag + 1);
}
