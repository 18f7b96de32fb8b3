// Σ wⱼ e^(−2πi f tⱼ) for uneven times, as pairs of real and imaginary parts.
import { phasor, realFft, withProgress } from '@bochner/numerics';

/** The sums of the weighted values, of the weights alone, and of the weights at twice each frequency. */
export type UnevenSums = Record<'signal' | 'means' | 'doubled', Float64Array>;

const wave = new Float64Array(2);

function sumAt(times: Float64Array, weighted: Float64Array, weights: Float64Array, frequency: number): number[] {
  let [a, b, c, d, e, f] = [0, 0, 0, 0, 0, 0];
  for (let j = 0; j < times.length; j++) {
    phasor(-frequency * times[j], wave, 0);
    const cosine = wave[0];
    const sine = wave[1];
    a += weighted[j] * cosine;
    b += weighted[j] * sine;
    c += weights[j] * cosine;
    d += weights[j] * sine;
    e += weights[j] * (cosine * cosine - sine * sine);
    f += weights[j] * cosine * sine;
  }
  return [a, b, c, d, e, 2 * f];
}

export function sumsAt(
  times: Float64Array,
  weighted: Float64Array,
  weights: Float64Array,
  frequencies: Float64Array,
): UnevenSums {
  const [signal, means, doubled] = [0, 0, 0].map(() => new Float64Array(2 * frequencies.length));
  withProgress('Lomb-Scargle', (report) => {
    for (let at = 0; at < signal.length; at += 2) {
      report(at / signal.length);
      [signal[at], signal[at + 1], means[at], means[at + 1], doubled[at], doubled[at + 1]] = sumAt(
        times,
        weighted,
        weights,
        frequencies[at / 2],
      );
    }
  });
  return { signal, means, doubled };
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
