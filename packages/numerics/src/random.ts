import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { allocate } from './arrays/allocate.js';
import { checkpoint } from './interrupt.js';
import { describe } from './options.js';
import { tabulate } from './arrays/vectors.js';
import { argsort } from './statistics/argsort.js';

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}

/**
 * A stream of seeded random numbers. The two distributions are methods, because d3-random's closures are compiled
 * afresh for each stream, which took longer than a whole posterior.
 */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plusFromState>;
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

  normals(count: number): Float64Array {
    const values = allocate(count);
    for (let i = 0; i < count; i++) {
      if (i % 65536 === 0) checkpoint();
      values[i] = this.normal();
    }
    return values;
  }

  /** 0 to `count` − 1 in random order. */
  permutation(count: number): Int32Array {
    return argsort(tabulate(count, () => this.uniform()));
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

/** Random numbers from `seed`. Each `stream` of one seed is independent, so that work can be split among threads. */
export function random(seed = 0, stream = 0): Random {
  if (!Number.isSafeInteger(seed)) throw new RangeError(`random: seed must be a whole number, got ${describe(seed)}.`);
  return new Random(seed, stream);
}
