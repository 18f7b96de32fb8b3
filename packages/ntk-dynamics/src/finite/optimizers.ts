import { addScaled, allocateShared } from '@bochner/numerics';
import type { Pass } from './finite-network.js';

/** Takes one step, given the derivatives of the summed loss in the outputs, and what that sum is multiplied by. */
export type Optimizer = (pass: Pass, slopes: Float64Array, weight: number) => void;

const ADAM_DECAY = 0.999;
const ADAM_EPSILON = 1e-8;

const zerosLike = (vectors: Float64Array[]): Float64Array[] => vectors.map(({ length }) => allocateShared(length));

/** v ← momentum · v + g, and θ ← θ − rate · v. */
function gradientDescent(moving: Float64Array[], rate: number, momentum = 0): Optimizer {
  if (momentum === 0) return (pass, slopes, weight) => pass.addGradient(slopes, moving, -rate * weight, 1);
  const velocity = zerosLike(moving);
  return (pass, slopes, weight) => {
    pass.addGradient(slopes, velocity, weight, momentum);
    moving.forEach((values, index) => addScaled(values, -rate, velocity[index]));
  };
}

function adam(moving: Float64Array[], rate: number, momentum = 0.9): Optimizer {
  const [gradients, means, squares] = [0, 0, 0].map(() => zerosLike(moving));
  let steps = 0;
  return (pass, slopes, weight) => {
    pass.addGradient(slopes, gradients, weight, 0);
    steps++;
    const [meanScale, squareScale] = [rate / (1 - momentum ** steps), 1 / (1 - ADAM_DECAY ** steps)];
    moving.forEach((values, index) => {
      const [gradient, mean, square] = [gradients[index], means[index], squares[index]];
      for (let i = 0; i < values.length; i++) {
        mean[i] += (1 - momentum) * (gradient[i] - mean[i]);
        square[i] += (1 - ADAM_DECAY) * (gradient[i] * gradient[i] - square[i]);
        values[i] -= (meanScale * mean[i]) / (Math.sqrt(squareScale * square[i]) + ADAM_EPSILON);
      }
    });
  };
}

export const OPTIMIZERS = { gradientDescent, adam };
