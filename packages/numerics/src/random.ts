import { randomGamma, randomNormal } from 'd3-random';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { allocate } from './arrays/allocate.js';
import { checkpoint } from './interrupt.js';
import { describe } from './options.js';

/** A stream of seeded random numbers. */
export interface Random {
  /** Uniform on [0, 1). */
  uniform(): number;
  /** Standard normal. */
  normal(): number;
  normals(count: number): Float64Array;
  /** Gamma with scale 1. */
  gamma(shape: number): number;
}

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}

/** Random numbers from `seed`. Each `stream` of one seed is independent, so that work can be split among threads. */
export function random(seed = 0, stream = 0): Random {
  if (!Number.isSafeInteger(seed)) throw new RangeError(`random: seed must be a whole number, got ${describe(seed)}.`);
  // The generator's own seeding gives neighbouring seeds nearly equal first draws.
  const key = [seed | 0, Math.floor(seed / 2 ** 32), stream];
  const state = [1, 2, 3, 4].map((lane) =>
    key.reduce((word, part) => scramble(word ^ part), Math.imul(lane, 0x9e3779b9)),
  );
  const generator = xoroshiro128plusFromState(state);
  const uniform = (): number => uniformFloat64(generator);
  const normal = randomNormal.source(uniform)();
  const gamma = randomGamma.source(uniform);
  return {
    uniform,
    normal,
    normals(count) {
      const values = allocate(count);
      for (let i = 0; i < count; i++) {
        if (i % 65536 === 0) checkpoint();
        values[i] = normal();
      }
      return values;
    },
    gamma: (shape) => gamma(shape)(),
  };
}
