import { binaries } from './generated/fft.js';
import { checkpoint } from './interrupt.js';
import { SimdModule } from './simd.js';

interface Functions {
  pass4(from: number, to: number, roots: number, size: number, run: number): void;
  pass2(from: number, to: number, size: number): void;
  untangle(data: number, roots: number, size: number): void;
  conjugateProduct(to: number, a: number, b: number, count: number): void;
}

const MAX_LENGTH = 2 ** 24;
const CACHED_UP_TO = 2 ** 16;
const CACHED_PLANS = 16;

/** Transforms of one length. Each has a WebAssembly memory of its own, which is freed with it. */
class Plan {
  readonly #length: number;
  readonly #size: number;
  readonly #simd = new SimdModule<Functions>(binaries);
  readonly #buffers: Float64Array[];
  readonly #roots: Float64Array;
  readonly #chirp: Float64Array;
  readonly #filter: Float64Array;

  constructor(length: number) {
    const isPowerOfTwo = length > 1 && (length & (length - 1)) === 0;
    const size = isPowerOfTwo ? length / 2 : 2 ** Math.ceil(Math.log2(1.5 * length + 1));
    [this.#length, this.#size] = [length, size];
    [this.#roots, this.#chirp, this.#filter, ...this.#buffers] = this.#simd.scratch(
      size + 2,
      isPowerOfTwo ? 0 : 2 * length,
      isPowerOfTwo ? 0 : 2 * size,
      2 * size + 2,
      2 * size + 2,
    );
    for (let k = 0; k <= size / 2; k++) {
      this.#roots[2 * k] = Math.cos((Math.PI * k) / size);
      this.#roots[2 * k + 1] = -Math.sin((Math.PI * k) / size);
    }
    if (!isPowerOfTwo) this.#prepareChirp();
  }

  /** Transforms the complex numbers in the first buffer, and leaves the result there. */
  #transform(): Float64Array {
    const { functions } = this.#simd;
    for (let run = 1; run < this.#size; run *= 4) {
      checkpoint();
      const [to, from] = this.#buffers.reverse();
      if (2 * run === this.#size) functions.pass2(from.byteOffset, to.byteOffset, this.#size);
      else functions.pass4(from.byteOffset, to.byteOffset, this.#roots.byteOffset, this.#size, run);
    }
    return this.#buffers[0];
  }

  // Bluestein's algorithm: a transform of any length is a convolution with a chirp.
  #prepareChirp(): void {
    const [length, size, chirp, [work]] = [this.#length, this.#size, this.#chirp, this.#buffers];
    for (let k = 0; k < length; k++) {
      if (k % 65536 === 0) checkpoint();
      const angle = (Math.PI * ((k * k) % (2 * length))) / length;
      const behind = 2 * ((size - k) % size);
      work[behind] = (chirp[2 * k] = Math.cos(angle)) / size;
      work[behind + 1] = (chirp[2 * k + 1] = Math.sin(angle)) / size;
      if (2 * k <= length) work.copyWithin(2 * k, behind, behind + 2);
    }
    this.#filter.set(this.#transform().subarray(0, 2 * size));
  }

  run(values: Float64Array): Float64Array {
    const [chirp, [work], { functions }] = [this.#chirp, this.#buffers, this.#simd];
    const bins = (this.#length >> 1) + 1;
    if (chirp.length === 0) {
      work.set(values);
      functions.untangle(this.#transform().byteOffset, this.#roots.byteOffset, this.#size);
      return this.#buffers[0];
    }
    work.fill(0, chirp.length);
    for (let i = 0; i < chirp.length; i += 2) {
      work[i] = values[i >> 1] * chirp[i];
      work[i + 1] = -values[i >> 1] * chirp[i + 1];
    }
    // The forward transform of a conjugate is the conjugate of the inverse.
    const spectrum = this.#transform().byteOffset;
    functions.conjugateProduct(spectrum, spectrum, this.#filter.byteOffset, this.#size);
    const result = this.#transform();
    functions.conjugateProduct(result.byteOffset, result.byteOffset, chirp.byteOffset, bins);
    return result.subarray(0, 2 * bins);
  }
}

const plans = new Map<number, Plan>();

/**
 * The discrete Fourier transform Σ xₜ e^(−2πikt/n) of real values, for k from 0 to n/2, as pairs of real and
 * imaginary parts. Any length takes O(n log n). The result is valid until the next call.
 */
export function realFft(values: Float64Array): Float64Array {
  const { length } = values;
  if (length === 0 || length > MAX_LENGTH) {
    throw new RangeError(`A Fourier transform takes 1 to ${MAX_LENGTH} values, got ${length}. Use shorter segments.`);
  }
  const plan = plans.get(length) ?? new Plan(length);
  if (plans.size > CACHED_PLANS) plans.clear();
  // Of the long plans only the last is kept, and only until the current computation ends.
  if (length > CACHED_UP_TO && !plans.has(length)) {
    for (const other of plans.keys()) if (other > CACHED_UP_TO) plans.delete(other);
    void Promise.resolve().then(() => plans.delete(length));
  }
  plans.set(length, plan);
  return plan.run(values);
}
