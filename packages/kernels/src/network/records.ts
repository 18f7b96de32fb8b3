// Each input goes through the network with itself first. That gives its diagonal entry, and its variance before each
// activation, from which the terms for all pairs follow.
import {
  allocate,
  block,
  type Block,
  type Examples,
  multiply,
  requireMemory,
  rowOf,
  rowsOf,
  tabulate,
  withProgress,
} from '@bochner/numerics';
import { closedForm, type Expectations } from '../activations/activation.js';
import { activationOf } from '../activations/index.js';
import { squaredNorms } from '../engine/inner-products.js';
import { even, type Strip } from '../engine/strip.js';
import type { ActivationStep } from '../layers/activation.js';
import { allSteps, type Program } from './compile.js';
import { Pass } from './pass.js';

const INPUTS_PER_STRIP = 256;
const MOST_ENTRIES = 2 ** 26;

export interface Records {
  /** By slot. The inputs of all sets follow each other, and each set, or each input with positions, starts at an even place. */
  expectations: Expectations[];
  /** By slot and input. */
  matrices: Block[][];
  /** Where each set begins among the inputs. */
  starts: number[];
  diagonals: Float64Array[][];
}

export function expectationsOf({ activation, epsilon, scale }: ActivationStep, variances: Float64Array): Expectations {
  return activation
    ? activationOf(activation).expectations(variances, scale)
    : closedForm('rescale', [scale], variances, (q) => 1 / Math.sqrt(q + epsilon!));
}

export function activationSteps({ steps }: Program): ActivationStep[] {
  return allSteps(steps).filter((step): step is ActivationStep => step.op === 'activation');
}

/** The entries of the strip of one pair of inputs with positions. */
export function pairEntries({ positions, isFull, depth }: Program): number {
  const entries = even(positions) * (isFull ? positions : 1);
  if (entries * (1 + depth) <= MOST_ENTRIES) return entries;
  if (!isFull) throw new RangeError(`An input has ${positions} positions, which is too many for ${depth} nested sums.`);
  throw new RangeError(
    `With pooling or attention a pair of inputs needs the square of its ${positions} positions, and the limit is ${Math.floor(Math.sqrt(MOST_ENTRIES / (1 + depth)))} positions. Use smaller inputs, or flatten().`,
  );
}

/** Fills the strip with the covariances between the positions of two inputs. */
export function startPair(
  strip: Strip,
  { positions, channels, isFull }: Program,
  a: Float64Array,
  b: Float64Array,
): void {
  strip.reshape(isFull ? positions : 1, positions, !isFull).hasNtk = false;
  if (isFull)
    return void multiply(block(positions, channels, a), block(positions, channels, b), {
      into: strip.blocks[0],
      scale: 1 / channels,
      transposeB: true,
    });
  for (let position = 0, at = 0; position < positions; position++) {
    let total = 0;
    for (let channel = 0; channel < channels; channel++, at++) total += a[at] * b[at];
    strip.nngp[position] = total / channels;
  }
}

class RecordingPass extends Pass {
  readonly isSelf = true;
  readonly variances: Float64Array[][] = [];
  readonly recorded: Block[][] = [];
  input!: [Examples, number];

  activate(step: ActivationStep): void {
    const { strip } = this;
    const variances = tabulate(even(strip.columns), (i) =>
      i < strip.columns ? strip.nngp[i * strip.diagonalStep] : 0,
    );
    if (!variances.every(Number.isFinite))
      throw new RangeError('The kernel overflows. Scale the inputs down, or lower weightStd or the depth.');
    (this.variances[step.slot] ??= []).push(variances);
    const expectations = expectationsOf(step, variances);
    if (expectations.terms.length > this.extra[0].length)
      throw new RangeError(
        `An input of ${strip.columns} positions is too large for this activation. Use erf(), or smaller inputs.`,
      );
    this.extra[0].set(expectations.terms);
    this.sweeper.apply(strip, expectations, this.extra[0], this.extra[0], step);
  }

  matrices(slot: number, compute: (set: Examples, index: number) => Block): Block[] {
    const matrix = compute(...this.input);
    (this.recorded[slot] ??= []).push(matrix);
    return [matrix, matrix];
  }
}

function joined(parts: Float64Array[]): Float64Array {
  const whole = allocate(parts.reduce((total, { length }) => total + length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/** `rows` are the same inputs as `sets`, flattened. */
export function record(program: Program, sets: Examples[], rows: Block[]): Records {
  const steps = activationSteps(program);
  const [together, width] = program.hasSpace ? [1, even(program.positions)] : [INPUTS_PER_STRIP, INPUTS_PER_STRIP];
  const termCount = steps.reduce(
    (most, { activation }) => Math.max(most, (activation && activationOf(activation).mostTerms) ?? 0),
    3,
  );
  const total = rows.reduce((count, set) => count + set.rows, 0);
  requireMemory(
    'The variances of the inputs',
    3 * total * program.positions * steps.length,
    'Use fewer inputs at a time.',
  );
  const pass = new RecordingPass(program, {
    entries: program.hasSpace ? pairEntries(program) : width,
    termCount,
    extra: [Math.min(termCount * width, 3 * MOST_ENTRIES)],
  });
  const { strip } = pass;
  let done = 0;
  const diagonals = withProgress('Variances', (report) =>
    rows.map((inputs, set) => {
      const [nngp, ntk] = [new Float64Array(inputs.rows), new Float64Array(inputs.rows)];
      for (let first = 0; first < inputs.rows; first += together) {
        report(done / total);
        const own = rowsOf(inputs, first, together);
        pass.input = [sets[set], first];
        if (program.hasSpace) startPair(strip, program, rowOf(own, 0), rowOf(own, 0));
        else {
          strip.reshape(1, own.rows, true).hasNtk = false;
          strip.nngp.set(squaredNorms(own).map((square) => square / inputs.columns));
        }
        pass.run(program.steps);
        nngp.set(strip.nngp.subarray(0, own.rows), first);
        ntk.set(strip.ntk.subarray(0, own.rows), first);
        done += own.rows;
      }
      return [nngp, ntk];
    }),
  );
  const expectations: Expectations[] = [];
  for (const step of steps) expectations[step.slot] = expectationsOf(step, joined(pass.variances[step.slot]));
  return {
    expectations,
    matrices: pass.recorded,
    diagonals,
    starts: [0, program.hasSpace ? rows[0].rows : even(rows[0].rows)],
  };
}
