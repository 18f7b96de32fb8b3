import { binaries as ownBinaries } from './generated/fft.js';
import { checkpoint } from './interrupt.js';
import { phasor } from './phasor.js';
import { SimdModule } from './simd.js';

type Radix = 2 | 3 | 4 | 5 | 8;
type Pass = (from: number, to: number, roots: number, size: number, run: number, batch: number) => void;

interface Functions extends Record<`pass${Radix}`, Pass> {
  untangle(data: number, roots: number, size: number, batch: number): void;
  modulate(from: number, to: number, chirp: number, length: number, batch: number): void;
  conjugateProduct(data: number, factors: number, count: number, batch: number): void;
}

/** The longest transform whose plan fits in WebAssembly's memory. */
export const MAX_FFT_LENGTH = 2 ** 24;
const CACHED_UP_TO = 2 ** 16;
const CACHED_PLANS = 16;
// Buffers that lie a power of two apart would evict each other from the cache.
const STAGGER = 128;

/** The passes that make up a transform of this size, if it has no prime factor above 5. */
function radicesOf(size: number): Radix[] | undefined {
  const radices: Radix[] = [];
  for (const radix of [4, 3, 5] as const) for (; size % radix === 0; size /= radix) radices.push(radix);
  if (size === 2) return radices[0] === 4 ? [...radices.slice(1), 8] : [...radices, 2];
  return size === 1 ? radices : undefined;
}

/** A length from `least` on whose transform is quick: a power of two times a small number, and even. */
export function quickLength(least: number): number {
  return Math.min(...[1, 3, 5, 9, 15, 25].map((odd) => odd * 2 ** Math.max(1, Math.ceil(Math.log2(least / odd)))));
}

export interface FftPlanOptions {
  /** The most transforms that run at once. Default 1. */
  batch?: number;
  /** Of a module that exports all of `assembly/fft.ts`, and functions of its own that work in the same memory. */
  binaries?: Uint8Array[];
  /** The lengths of arrays to lay out for those functions. */
  room?: number[];
}

/** Transforms of real values of one length. Each plan has a WebAssembly memory of its own, which is freed with it. */
export class FftPlan<More = unknown> {
  readonly batch: number;
  readonly functions: Functions & More;
  readonly room: Float64Array[];
  /** Takes the values of `count` transforms in pairs: 2j and 2j + 1 of transform b are pair j · count + b. */
  input: Float64Array;
  #other: Float64Array;
  readonly #length: number;
  readonly #size: number;
  readonly #passes: { radix: Radix; pass: Pass }[];
  readonly #roots: Float64Array;
  readonly #chirp: Float64Array;
  readonly #filter: Float64Array;

  constructor(length: number, { batch = 1, binaries = ownBinaries, room = [] }: FftPlanOptions = {}) {
    if (length < 1 || length > MAX_FFT_LENGTH)
      throw new RangeError(
        `A Fourier transform takes 1 to ${MAX_FFT_LENGTH} values, got ${length}. Use shorter segments.`,
      );
    const simd = new SimdModule<Functions & More>(binaries);
    const isDirect = length % 2 === 0 && radicesOf(length) !== undefined;
    const size = isDirect ? length / 2 : quickLength(1.5 * length + 1);
    const lastRoot = Math.floor(size * (size % 3 === 0 ? 2 / 3 : 1 / 2));
    [this.#roots, this.#chirp, this.#filter, this.input, this.#other, ...this.room] = simd.scratch(
      2 * lastRoot + 2,
      isDirect ? 0 : 2 * length,
      isDirect ? 0 : 2 * size,
      (2 * size + 2) * batch + STAGGER,
      (2 * size + 2) * batch,
      ...room,
    );
    [this.batch, this.functions, this.#length, this.#size] = [batch, simd.functions, length, size];
    this.#passes = radicesOf(size)!.map((radix) => ({ radix, pass: this.functions[`pass${radix}`] }));
    for (let k = 0; k <= lastRoot; k++) phasor(-k / (2 * size), this.#roots, 2 * k);
    if (!isDirect) this.#prepareChirp();
  }

  /** Gives the address of what was the input, and makes the other buffer the input. */
  #swap(): number {
    const from = this.input;
    this.input = this.#other;
    this.#other = from;
    return from.byteOffset;
  }

  /** Transforms the complex numbers in `input`, leaves the result there, and gives its address. */
  #transform(count: number): number {
    let run = 1;
    for (const { radix, pass } of this.#passes) {
      checkpoint();
      pass(this.#swap(), this.input.byteOffset, this.#roots.byteOffset, this.#size, run, count);
      run *= radix;
    }
    return this.input.byteOffset;
  }

  // Bluestein's algorithm: a transform of any length is a convolution with a chirp.
  #prepareChirp(): void {
    const [length, size, chirp, work] = [this.#length, this.#size, this.#chirp, this.input];
    for (let k = 0, square = 0; k < length; square += 2 * k++ + 1) {
      if (square >= length) square -= 2 * length;
      phasor(square / (2 * length), chirp, 2 * k);
      for (let part = 0; part < 2; part++) {
        const value = (work[2 * (k && size - k) + part] = chirp[2 * k + part] / size);
        if (2 * k <= length) work[2 * k + part] = value;
      }
    }
    this.#transform(1);
    this.#filter.set(this.input.subarray(0, 2 * size));
  }

  /** Transforms `input`. Bin k of transform b is pair k · count + b of the result, which is valid until the next run. */
  run(count = 1): Float64Array {
    const { functions } = this;
    if (this.#chirp.length === 0) functions.untangle(this.#transform(count), this.#roots.byteOffset, this.#size, count);
    else {
      functions.modulate(this.#swap(), this.input.byteOffset, this.#chirp.byteOffset, this.#length, count);
      this.input.fill(0, 2 * this.#length * count, 2 * this.#size * count);
      // The forward transform of a conjugate is the conjugate of the inverse.
      functions.conjugateProduct(this.#transform(count), this.#filter.byteOffset, this.#size, count);
      functions.conjugateProduct(this.#transform(count), this.#chirp.byteOffset, (this.#length >> 1) + 1, count);
    }
    return this.input;
  }
}

/** Keeps the plans that `create` makes. Of the long ones it keeps only the last, and only until garbage is next collected. */
export function cachedPlans<Plan extends object>(create: (length: number) => Plan): (length: number) => Plan {
  const plans = new Map<number, Plan>();
  let long: { length: number; plan: { deref(): Plan | undefined } } | undefined;
  // Not at once, since whatever a WeakRef is made of stays alive until the computation ends.
  function loosen(): void {
    const plan = long!.plan.deref();
    if (plan) long!.plan = new WeakRef(plan);
  }
  return (length) => {
    if (length > CACHED_UP_TO) {
      const plan = (long?.length === length && long.plan.deref()) || create(length);
      long = { length, plan: { deref: () => plan } };
      void Promise.resolve().then(loosen);
      return plan;
    }
    if (plans.has(length)) return plans.get(length)!;
    if (plans.size > CACHED_PLANS) plans.clear();
    return plans.set(length, create(length)).get(length)!;
  };
}

const planOf = cachedPlans((length) => new FftPlan(length));

/**
 * The discrete Fourier transform Σ xₜ e^(−2πikt/n) of real values, for k from 0 to n/2, as pairs of real and
 * imaginary parts. Any length takes O(n log n). The result is valid until the next call.
 */
export function realFft(values: Float64Array): Float64Array {
  const plan = planOf(values.length);
  plan.input.set(values);
  return plan.run().subarray(0, 2 * (values.length >> 1) + 2);
}
