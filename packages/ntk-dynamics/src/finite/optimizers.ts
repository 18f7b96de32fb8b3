import {
  allocateShared,
  block,
  longAddScaled,
  place,
  rangeOfTile,
  repeatedTiles,
  SimdModule,
  type Task,
} from '@bochner/numerics';
import { binaries } from '../generated/adam.js';
import type { Pass } from './finite-network.js';

/** Takes one step, given the derivatives of the summed loss in the outputs, and what that sum is multiplied by. */
export type Optimizer = (pass: Pass, slopes: Float64Array, weight: number) => void;

const ADAM_DECAY = 0.999;
const ADAM_EPSILON = 1e-8;
const NS_PER_ADAM_STEP = 2;
const CACHED_LENGTH = 4096;

const zerosLike = (vectors: Float64Array[]): Float64Array[] => vectors.map(({ length }) => allocateShared(length));

/** v ← momentum · v + g, and θ ← θ − rate · v. */
function gradientDescent(moving: Float64Array[], rate: number, momentum = 0): Optimizer {
  if (momentum === 0) return (pass, slopes, weight) => pass.addGradient(slopes, moving, -rate * weight, 1);
  const velocity = zerosLike(moving);
  return (pass, slopes, weight) => {
    pass.addGradient(slopes, velocity, weight, momentum);
    moving.forEach((values, index) => longAddScaled(values, -rate, velocity[index]));
  };
}

/** One array of parameters, with its gradient and the running means of that and its square. */
type Moments = Record<'values' | 'gradient' | 'mean' | 'square', Float64Array>;

const simd = new SimdModule<{ adamStep(...numbers: number[]): void }>(binaries);
let scratch: Float64Array[] | undefined;

function adamStep({ values, gradient, mean, square }: Moments, from: number, to: number, factors: Float64Array): void {
  const arrays = [values, gradient, mean, square];
  const rooms = (scratch ??= simd.scratch(...arrays.map(() => CACHED_LENGTH)));
  for (let start = from; start < to; start += CACHED_LENGTH) {
    const count = Math.min(CACHED_LENGTH, to - start);
    const [parts, copies] = [arrays.map((array) => array.subarray(start)), rooms].map((four) =>
      four.map((data) => block(1, count, data)),
    );
    parts.forEach((part, index) => place(part, copies[index]));
    simd.functions.adamStep(...rooms.map(({ byteOffset }) => byteOffset), count, ...factors);
    for (const changed of [0, 2, 3]) place(copies[changed], parts[changed]);
  }
}

export const adamTask: Task<{ arrays: Moments[]; factors: Float64Array; tiles: number }> = {
  module: import.meta.url,
  name: 'adamTask',
  run({ arrays, factors, tiles }, tile) {
    for (const moments of arrays) {
      const [first, count] = rangeOfTile(moments.values.length, tiles, tile);
      adamStep(moments, first, first + count, factors);
    }
  },
};

function adam(moving: Float64Array[], rate: number, momentum = 0.9): Optimizer {
  const [gradients, means, squares] = [0, 0, 0].map(() => zerosLike(moving));
  const arrays = moving.map((values, at) => ({
    values,
    gradient: gradients[at],
    mean: means[at],
    square: squares[at],
  }));
  const factors = allocateShared(5);
  const length = moving.reduce((total, values) => total + values.length, 0);
  const move = repeatedTiles(
    adamTask,
    { arrays, factors },
    { label: 'Network', length, nanoseconds: length * NS_PER_ADAM_STEP, changing: moving },
  );
  let steps = 0;
  return (pass, slopes, weight) => {
    pass.addGradient(slopes, gradients, weight, 0);
    steps++;
    factors.set([
      1 - momentum,
      1 - ADAM_DECAY,
      rate / (1 - momentum ** steps),
      1 / (1 - ADAM_DECAY ** steps),
      ADAM_EPSILON,
    ]);
    move();
  };
}

export const OPTIMIZERS = { gradientDescent, adam };
