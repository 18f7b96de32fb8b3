// Σ wⱼ e^(−2πi f tⱼ) for uneven times, as pairs of real and imaginary parts.
import { realFft, withProgress } from '@bochner/numerics';

export function sumsAt(times: Float64Array, weights: Float64Array, frequencies: Float64Array): Float64Array {
  const sums = new Float64Array(2 * frequencies.length);
  withProgress('Lomb-Scargle', (report) =>
    frequencies.forEach((frequency, k) => {
      report(k / frequencies.length);
      for (let j = 0; j < times.length; j++) {
        const angle = 2 * Math.PI * ((frequency * times[j]) % 1);
        sums[2 * k] += weights[j] * Math.cos(angle);
        sums[2 * k + 1] -= weights[j] * Math.sin(angle);
      }
    }),
  );
  return sums;
}

const REACH = 12;

/**
 * The sums at the frequencies `step`, 2 · `step`, …, `count` · `step`, in O(n + count · log count) and to about 12 digits.
 * Each point is smeared onto a grid by a Gaussian, whose transform is then divided out (Greengard and Lee, 2004).
 */
export function sumsOnGrid(times: Float64Array, weights: Float64Array, step: number, count: number): Float64Array {
  const size = 2 ** Math.ceil(Math.log2(4 * Math.max(count, REACH)));
  const sharpness = (0.75 * Math.PI) / REACH;
  const bell = Float64Array.from({ length: 2 * REACH }, (_, index) => Math.exp(-sharpness * (index - REACH + 1) ** 2));
  const grid = new Float64Array(size);
  for (let j = 0; j < times.length; j++) {
    const position = ((step * times[j]) % 1) * size;
    const cell = Math.floor(position);
    const offset = position - cell;
    const ratio = Math.exp(2 * sharpness * offset);
    let factor = weights[j] * Math.exp(-sharpness * offset * (offset + 2 * (REACH - 1)));
    for (let index = 0; index < bell.length; index++, factor *= ratio)
      grid[(cell + index - REACH + 1) & (size - 1)] += factor * bell[index];
  }
  const sums = realFft(grid).slice(2, 2 * count + 2);
  for (let k = 1; k <= count; k++) {
    const gain = Math.sqrt(sharpness / Math.PI) * Math.exp(((Math.PI * k) / size) ** 2 / sharpness);
    sums[2 * k - 2] *= gain;
    sums[2 * k - 1] *= gain;
  }
  return sums;
}
