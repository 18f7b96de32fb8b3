import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { allocate, copyInto, requireMemory } from './arrays/allocate.js';
import { binaries } from './generated/normals.js';
import { checkpoint } from './interrupt.js';
import { describe, is } from './options.js';
import { SimdModule } from './simd.js';

const CHUNK = 2048;
const MAX_COUNT = 2 ** 31 - 1;

const simd = new SimdModule<Record<'uniforms' | 'normals', (state: number, values: number, count: number) => void>>(
  binaries,
);
let scratch: { state: Int32Array; chunk: Float64Array } | undefined;

function requireCount(caller: string, count: number): void {
  if (!(Number.isInteger(count) && count >= 0 && count <= MAX_COUNT))
    throw new RangeError(`${caller}: the count must be ${is.integer(0, MAX_COUNT).expected}, got ${describe(count)}.`);
}

function layOut(): NonNullable<typeof scratch> {
  const [{ buffer, byteOffset }, chunk] = simd.scratch(2, CHUNK);
  return { state: new Int32Array(buffer, byteOffset, 4), chunk };
}

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}

// The distributions are methods, because d3-random's closures are compiled afresh for each stream, which takes longer
// than a whole posterior.
/** A stream of seeded random numbers, as `random(seed)` gives it. It is not for cryptography. */
export class Random {
  #generator: ReturnType<typeof xoroshiro128plusFromState>;
  #spare = NaN;

  constructor(seed: number, stream: number) {
    // The generator's own seeding gives neighbouring seeds nearly equal first draws.
    const key = [seed | 0, Math.floor(seed / 2 ** 32), stream];
    const state = [1, 2, 3, 4].map((lane) =>
      key.reduce((word, part) => scramble(word ^ part), Math.imul(lane, 0x9e3779b9)),
    );
    this.#generator = xoroshiro128plusFromState(state);
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return uniformFloat64(this.#generator);
  }

  /** Lends the generator's state to the assembly for `count` numbers. `draw` is called for each chunk of them. */
  #inChunks(count: number, draw: (state: number, chunk: Float64Array, done: number, length: number) => void): void {
    const { state, chunk } = (scratch ??= layOut());
    state.set(this.#generator.getState());
    for (let done = 0; done < count; done += CHUNK) {
      checkpoint();
      draw(state.byteOffset, chunk, done, Math.min(CHUNK, count - done));
    }
    this.#generator = xoroshiro128plusFromState([state[0], state[1], state[2], state[3]]);
  }

  /** The next `count` numbers that `uniform` would give. */
  uniforms(count: number): Float64Array {
    requireCount('uniforms', count);
    const values = allocate(count);
    this.#inChunks(count, (state, chunk, done, length) => {
      simd.functions.uniforms(state, chunk.byteOffset, length);
      copyInto(values, chunk.subarray(0, length), done);
    });
    return values;
  }

  /** Standard normal, by the polar method. */
  normal(): number {
    const spare = this.#spare;
    this.#spare = NaN;
    if (!Number.isNaN(spare)) return spare;
    for (;;) {
      // Odd multiples of 2⁻³², so never both zero.
      const x = (this.#generator.next() + 0.5) / 2 ** 31;
      const y = (this.#generator.next() + 0.5) / 2 ** 31;
      const square = x * x + y * y;
      if (square >= 1) continue;
      const stretch = Math.sqrt((-2 * Math.log(square)) / square);
      this.#spare = y * stretch;
      return x * stretch;
    }
  }

  /** The next `count` standard normal numbers: to rounding, those that `normal` would give. */
  normals(count: number): Float64Array {
    requireCount('normals', count);
    const values = allocate(count);
    const first = Number(count > 0 && !Number.isNaN(this.#spare));
    if (first > 0) values[0] = this.normal();
    this.#inChunks(count - first, (state, chunk, done, length) => {
      simd.functions.normals(state, chunk.byteOffset, (length + 1) >> 1);
      copyInto(values, chunk.subarray(0, length), first + done);
      if (length % 2 === 1) this.#spare = chunk[length];
    });
    return values;
  }

  /** 0 to `count` − 1 in random order. */
  permutation(count: number): Int32Array {
    requireCount('permutation', count);
    requireMemory(`A permutation of ${count}`, count / 2, 'Use fewer.');
    const order = new Int32Array(count);
    this.#inChunks(count, (state, chunk, done, length) => {
      simd.functions.uniforms(state, chunk.byteOffset, length);
      for (let i = done; i < done + length; i++) {
        const place = (chunk[i - done] * (i + 1)) | 0;
        order[i] = order[place];
        order[place] = i;
      }
    });
    return order;
  }

  /** Gamma with scale 1, by the method of Marsaglia and Tsang. */
  gamma(shape: number): number {
    if (!(shape > 0 && shape < Infinity))
      throw new RangeError(`gamma: the shape must be a positive number, got ${describe(shape)}.`);
    if (shape < 1) return this.gamma(shape + 1) * (1 - this.uniform()) ** (1 / shape);
    const mode = shape - 1 / 3;
    for (;;) {
      const z = this.normal();
      const root = 1 + z / Math.sqrt(9 * mode);
      const cube = root * root * root;
      const u = this.uniform();
      if (
        cube > 0 &&
        (u < 1 - 0.0331 * z * z * z * z || Math.log(u) < (z * z) / 2 + mode * (1 - cube + Math.log(cube)))
      )
        return mode * cube;
    }
  }
}

/** Random numbers from `seed` (default 0). Each `stream` of one seed is independent, so that work can be split among threads. */
export function random(seed = 0, stream = 0): Random {
  if (!Number.isSafeInteger(seed)) throw new RangeError(`random: seed must be a whole number, got ${describe(seed)}.`);
  if (!Number.isSafeInteger(stream))
    throw new RangeError(`random: stream must be a whole number, got ${describe(stream)}.`);
  return new Random(seed, stream);
}
