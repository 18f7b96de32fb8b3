import FFT from 'fft.js';
import { checkpoint } from './interrupt.js';

/** Writes the transform of `input` to `output`. Complex numbers are pairs: real part, imaginary part. */
type Transform = (output: Float64Array, input: Float64Array) => void;

const MAX_LENGTH = 2 ** 24;
const CACHED_UP_TO = 2 ** 16;
const CACHED_PLANS = 16;

const plans = new Map<number, Transform>();

function isPowerOfTwo(length: number): boolean {
  return length >= 4 && (length & (length - 1)) === 0;
}

function multiplyComplex(into: Float64Array, a: Float64Array, b: Float64Array, count: number): void {
  for (let i = 0; i < 2 * count; i += 2) {
    const real = a[i] * b[i] - a[i + 1] * b[i + 1];
    into[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
    into[i] = real;
  }
}

/** Bluestein's algorithm: a transform of any length is a convolution with a chirp. */
function chirpPlan(length: number): Transform {
  const bins = Math.floor(length / 2) + 1;
  const padded = Math.max(4, 2 ** Math.ceil(Math.log2(length + bins)));
  const engine = new FFT(padded);
  const chirp = new Float64Array(2 * length);
  const [filter, work, spectrum] = [0, 0, 0].map(() => new Float64Array(2 * padded));
  for (let k = 0; k < length; k++) {
    const angle = (Math.PI * ((k * k) % (2 * length))) / length;
    const behind = 2 * ((padded - k) % padded);
    work[behind] = chirp[2 * k] = Math.cos(angle);
    chirp[2 * k + 1] = -(work[behind + 1] = Math.sin(angle));
    if (k < bins) work.copyWithin(2 * k, behind, behind + 2);
  }
  engine.transform(filter, work);
  return (output, input) => {
    work.fill(0, 2 * length);
    for (let i = 0; i < 2 * length; i++) work[i] = input[i >> 1] * chirp[i];
    checkpoint();
    engine.transform(spectrum, work);
    multiplyComplex(spectrum, spectrum, filter, padded);
    checkpoint();
    engine.inverseTransform(work, spectrum);
    multiplyComplex(output, work, chirp, bins);
  };
}

function powerOfTwoPlan(length: number): Transform {
  const engine = new FFT(length);
  const work = new Float64Array(2 * length);
  return (output, input) => {
    engine.realTransform(work, input);
    output.set(work.subarray(0, length + 2));
  };
}

/**
 * The discrete Fourier transform Σ xₜ e^(−2πikt/n) of real values, for k from 0 to n/2, as pairs of real and
 * imaginary parts. Any length takes O(n log n).
 */
export function realFft(
  values: Float64Array,
  output: Float64Array = new Float64Array(2 * Math.floor(values.length / 2) + 2),
): Float64Array {
  const { length } = values;
  if (length === 0 || length > MAX_LENGTH) {
    throw new RangeError(`A Fourier transform takes 1 to ${MAX_LENGTH} values, got ${length}. Use shorter segments.`);
  }
  const plan = plans.get(length) ?? (isPowerOfTwo(length) ? powerOfTwoPlan(length) : chirpPlan(length));
  if (plans.size > CACHED_PLANS) plans.clear();
  if (length <= CACHED_UP_TO) plans.set(length, plan);
  plan(output, values);
  return output;
}
