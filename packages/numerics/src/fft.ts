import { binaries } from './generated/fft.js';
import { checkpoint } from './interrupt.js';
import { SimdModule } from './simd.js';

const RADICES = [4, 5, 3, 2] as const;

type Radix = (typeof RADICES)[number];
type Pass = (from: number, to: number, roots: number, size: number, run: number) => void;

interface Functions extends Record<`pass${Radix}`, Pass> {
  untangle(data: number, roots: number, size: number): void;
  conjugateProduct(to: number, a: number, b: number, count: number): void;
}

const MAX_LENGTH = 2 ** 24;
const CACHED_UP_TO = 2 ** 16;
const CACHED_PLANS = 16;

/** The passes that make up a transform of this size, if it has no prime factor above 5. */
function radicesOf(size: number): Radix[] | undefined {
  const radices: Radix[] = [];
  for (const radix of RADICES) for (; size % radix === 0; size /= radix) radices.push(radix);
  return size === 1 ? radices : undefined;
}

/** The least size from `least` on that is a power of two times a small number. */
function quickSize(least: number): number {
  return Math.min(...[1, 3, 5, 9, 15].map((odd) => odd * 2 ** Math.max(0, Math.ceil(Math.log2(least / odd)))));
}

/** Transforms of one length. Each has a WebAssembly memory of its own, which is freed with it. */
class Plan {
  readonly #length: number;
  readonly #size: number;
  readonly #simd = new SimdModule<Functions>(binaries);
  readonly #passes: { radix: Radix; pass: Pass }[];
  readonly #buffers: Float64Array[];
  readonly #roots: Float64Array;
  readonly #chirp: Float64Array;
  readonly #filter: Float64Array;

  constructor(length: number) {
    const isDirect = length % 2 === 0 && radicesOf(length) !== undefined;
    const size = isDirect ? length / 2 : quickSize(1.5 * length + 1);
    const lastRoot = Math.floor(size * (size % 3 === 0 ? 2 / 3 : 1 / 2));
    this.#passes = radicesOf(size)!.map((radix) => ({ radix, pass: this.#simd.functions[`pass${radix}`] }));
    [this.#length, this.#size] = [length, size];
    [this.#roots, this.#chirp, this.#filter, ...this.#buffers] = this.#simd.scratch(
      2 * lastRoot + 2,
      isDirect ? 0 : 2 * length,
      isDirect ? 0 : 2 * size,
      2 * size + 2,
      2 * size + 2,
    );
    for (let k = 0; k <= lastRoot; k++) {
      this.#roots[2 * k] = Math.cos((Math.PI * k) / size);
      this.#roots[2 * k + 1] = -Math.sin((Math.PI * k) / size);
    }
    if (!isDirect) this.#prepareChirp();
  }

  /** Transforms the complex numbers in the first buffer, and leaves the result there. */
  #transform(): Float64Array {
    const [buffers, roots, size] = [this.#buffers, this.#roots.byteOffset, this.#size];
    let run = 1;
    for (const { radix, pass } of this.#passes) {
      checkpoint();
      const from = buffers[0];
      buffers[0] = buffers[1];
      buffers[1] = from;
      pass(from.byteOffset, buffers[0].byteOffset, roots, size, run);
      run *= radix;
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
