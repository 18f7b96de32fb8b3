// Three ways to follow the outputs through time. Each gives a row of all the outputs for each time.
import {
  addScaled,
  type Block,
  block,
  copyInto,
  multiply,
  place,
  repeatedProduct,
  rowOf,
  rowsOf,
  sharedBlock,
  solveOde,
  subBlock,
  withProgress,
} from '@bochner/numerics';
import { blowUpError, gramEigenvalue, hasBlownUp } from '../learning-rate.js';
import type { Problem } from '../problem.js';
import type { Modes } from './modes.js';

const COLUMNS_AT_ONCE = 512;

export interface Dynamics {
  problem: Problem;
  coupling: Block;
  modesOf(coupling: Block): Modes;
  start: Float64Array;
  times: Float64Array;
  learningRate: number;
  momentum?: number;
}

/** A function that sets `force` to −η Θ ∂L/∂z + keep · force at some outputs, and returns their loss. */
function forceOf(
  { problem: { train }, coupling, learningRate }: Dynamics,
  keep = 0,
): [Float64Array, (outputs: Float64Array) => number] {
  const gradient = sharedBlock(coupling.columns, train.y.data.length / coupling.columns);
  const force = sharedBlock(coupling.rows, gradient.columns);
  const push = repeatedProduct(coupling, gradient, { into: force, scale: -learningRate * train.weight, keep });
  return [
    force.data,
    (outputs) => {
      const loss = train.loss(outputs, gradient.data);
      push();
      return loss;
    },
  ];
}

export function inClosedForm({ problem: { train }, coupling, modesOf, start, times, learningRate }: Dynamics): Block {
  const modes = modesOf(coupling);
  const columns = start.length / coupling.rows;
  const residuals = train.y.data.map((target, index) => target - start[index]);
  const components = multiply(modes.vectors, block(coupling.columns, columns, residuals));
  const states = block(times.length, start.length);
  // One wide product for many times is far quicker than a thin one for each.
  const together = Math.min(times.length, Math.ceil(COLUMNS_AT_ONCE / columns));
  const [learnt, moves] = [coupling.columns, coupling.rows].map((rows) => block(rows, together * columns));
  const partOf = (whole: Block, index: number, count = 1): Block =>
    subBlock(whole, 0, index * columns, Infinity, count * columns);
  withProgress('Kernel flow', (report) => {
    for (let first = 0; first < times.length; first += together) {
      report(first / times.length);
      const some = times.subarray(first, first + together);
      some.forEach((time, index) =>
        modes.learnt(components, learningRate * train.weight * time, partOf(learnt, index)),
      );
      multiply(modes.shapes, partOf(learnt, 0, some.length), { into: partOf(moves, 0, some.length) });
      some.forEach((_, index) => {
        const state = place(partOf(moves, index), block(coupling.rows, columns, rowOf(states, first + index)));
        addScaled(state.data, 1, start);
      });
    }
  });
  return states;
}

export function byIntegration(dynamics: Dynamics): Block {
  const { start, times, momentum } = dynamics;
  const [force, update] = forceOf(dynamics);
  const kept = start.length;
  const initial = new Float64Array(momentum === undefined ? kept : 2 * kept);
  initial.set(start);
  return solveOde(
    (_, state, slope) => {
      update(state);
      if (momentum === undefined) return void copyInto(slope, force);
      addScaled(force, momentum - 1, state.subarray(kept));
      slope.set(state.subarray(kept));
      slope.set(force, kept);
    },
    initial,
    { times, kept, tolerance: dynamics.problem.loss.isSmooth ? 1e-8 : 1e-9, label: 'Kernel flow' },
  );
}

export function bySteps(dynamics: Dynamics): Block {
  const { problem, coupling, start, times, momentum } = dynamics;
  const [velocity, update] = forceOf(dynamics, momentum);
  const [states, outputs] = [block(times.length, start.length), start.slice()];
  const first = problem.train.loss(start);
  withProgress('Kernel steps', (report) => {
    for (let step = 0, next = 0; next < times.length; step++) {
      report(step / (times[times.length - 1] + 1));
      if (hasBlownUp(update(outputs), first))
        throw blowUpError('kernelFlow', step, problem, dynamics, () =>
          gramEigenvalue(rowsOf(coupling, 0, coupling.columns)),
        );
      while (times[next] === step) rowOf(states, next++).set(outputs);
      addScaled(outputs, 1, velocity);
    }
  });
  return states;
}
