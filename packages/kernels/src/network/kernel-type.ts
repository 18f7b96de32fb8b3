import type { Block } from '@bochner/numerics';
import type { KernelType, Prepared } from '../engine/blocks.js';
import { productCost, sharedRows } from '../engine/inner-products.js';
import type { NetworkDescription } from '../layers/index.js';
import { requireSquarable } from '../input-checks.js';
import { compile, type Program } from './compile.js';
import { PairPass } from './pair-pass.js';
import { activationSteps, record, type Records } from './records.js';
import { VectorPass } from './vector-pass.js';

export interface NetworkKernel {
  type: 'network';
  network: NetworkDescription;
  /** Which matrices it fills. */
  wanted: readonly ('nngp' | 'ntk')[];
}

export interface PreparedNetwork extends Prepared, Records {
  program: Program;
  inputs: Block[];
  termCount: number;
  /** For each matrix, 0 for the NNGP and 1 for the NTK. */
  wanted: number[];
}

const NS_PER_STEP = 2.5;
const NS_PER_TERM = 0.3;
const NS_PER_QUADRATURE = 1e6;

export const networkType: KernelType<NetworkKernel, PreparedNetwork> = {
  prepare({ network, wanted: names }, sets) {
    const program = compile(network.layers, sets[0].shape.slice(1));
    const steps = activationSteps(program);
    const hasSign = steps.some(({ activation }) => activation?.family === 'sign');
    const inputs = sets.map(sharedRows).map((set) => requireSquarable(set, hasSign));
    const records = record(program, sets, inputs);
    const isIntegrated = (slot: number): boolean => records.expectations[slot].formula === 'quadrature';
    // Only quadrature needs the function itself, which may be one that cannot be sent to a worker.
    for (const step of steps) if (!isIntegrated(step.slot)) step.activation = undefined;
    const termCount = steps.reduce((most, { slot }) => Math.max(most, records.expectations[slot].count), 1);
    const perStep = steps.some(({ slot }) => isIntegrated(slot))
      ? NS_PER_QUADRATURE
      : NS_PER_STEP + NS_PER_TERM * termCount;
    const wanted = names.map((name) => Number(name === 'ntk'));
    return {
      ...records,
      type: 'network',
      program,
      inputs,
      termCount,
      wanted,
      diagonals: records.diagonals.map((both) => wanted.map((index) => both[index])),
      nanosecondsPerEntry:
        program.work * perStep + (program.hasSpace ? 300 * program.steps.length : productCost(inputs[0])),
      onCallingThread: steps.some(({ activation }) => activation?.family === 'custom'),
    };
  },

  fill(prepared, rows, columns, onDiagonal) {
    const both = prepared.program.hasSpace
      ? new PairPass(prepared).fill(rows, columns, onDiagonal)
      : new VectorPass(prepared, rows, columns).fill(onDiagonal);
    return prepared.wanted.map((index) => both[index]);
  },
};
