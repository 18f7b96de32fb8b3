// Runs a program's steps on one strip of covariances.
import { type Block, checkpoint, type Examples } from '@bochner/numerics';
import { simd, Strip, Sweeper, sweeperLength } from '../engine/strip.js';
import type { ActivationStep } from '../layers/activation.js';
import { LAYER_TYPES } from '../layers/index.js';
import type { Step } from '../layers/layer.js';
import type { Program, SumStep } from './compile.js';

type Runner = (step: never, pass: Pass) => void;

function diagonal(_: Step, { strip }: Pass): void {
  for (const { data } of strip.blocks) for (let i = 0; i < strip.columns; i++) data[i] = data[i * strip.diagonalStep];
  strip.reshape(1, strip.columns, true);
}

const RUNNERS: Record<string, Runner> = Object.assign(
  { diagonal, sum: (step: SumStep, pass: Pass) => pass.addBranches(step) },
  ...Object.values(LAYER_TYPES).map(({ runners }) => runners),
);

/** The sizes of a pass's arrays. */
export interface Room {
  /** Of a strip. */
  entries: number;
  /** Of one input. */
  termCount: number;
  extra: number[];
}

export abstract class Pass {
  readonly strip: Strip;
  /** Whether the strip pairs inputs with themselves. */
  abstract readonly isSelf: boolean;
  /** Scratch as large as one of the strip's arrays, and scratch for a step's tables. */
  spare: Float64Array;
  readonly tables: Float64Array;
  protected readonly sweeper: Sweeper;
  protected readonly extra: Float64Array[];
  readonly #saved: Strip[] = [];
  #level = 0;

  constructor({ depth, tableLength, positions }: Program, { entries, termCount, extra }: Room) {
    const count = 3 + 4 * depth;
    // A sliding window reads, and then masks, up to a row beyond each end of a strip.
    const [, ...arrays] = simd.scratch(
      positions,
      ...Array(count).fill(entries),
      positions,
      tableLength,
      sweeperLength(termCount),
      ...extra,
    );
    this.strip = new Strip(arrays[0], arrays[1]);
    this.spare = arrays[2];
    for (let index = 3; index < count; index += 2) this.#saved.push(new Strip(arrays[index], arrays[index + 1]));
    this.tables = arrays[count + 1];
    this.sweeper = new Sweeper(arrays[count + 2]);
    this.extra = arrays.slice(count + 3);
  }

  abstract activate(step: ActivationStep): void;

  /** The matrices of the row's input and the column's. `compute` makes one when its input is first seen. */
  abstract matrices(slot: number, compute: (set: Examples, index: number) => Block): Block[];

  run(steps: readonly Step[]): void {
    for (const step of steps) {
      checkpoint();
      RUNNERS[step.op](step as never, this);
    }
  }

  /** Replaces each of the strip's arrays by what `write` makes of it. */
  transform(write: (from: Float64Array, to: Float64Array) => void): void {
    const { strip } = this;
    write(strip.nngp, this.spare);
    [strip.nngp, this.spare] = [this.spare, strip.nngp];
    if (!strip.hasNtk) return;
    write(strip.ntk, this.spare);
    [strip.ntk, this.spare] = [this.spare, strip.ntk];
  }

  addBranches({ branches }: SumStep): void {
    const { strip } = this;
    const [input, total] = this.#saved.slice(this.#level, (this.#level += 2));
    strip.requireNtk();
    input.copyFrom(strip);
    branches.forEach((branch, index) => {
      if (index > 0) strip.copyFrom(input);
      this.run(branch);
      if (index > 0) strip.add(total);
      if (index < branches.length - 1) total.copyFrom(strip);
    });
    this.#level -= 2;
  }
}
