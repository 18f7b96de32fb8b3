// A block of a network on images, sequences or graphs: one pair of inputs at a time, in memory that does not grow with the block.
import { block, type Block, rowOf } from '@bochner/numerics';
import type { Span } from '../engine/blocks.js';
import { even } from '../engine/strip.js';
import type { ActivationStep } from '../layers/activation.js';
import type { PreparedNetwork } from './kernel-type.js';
import { Pass } from './pass.js';
import { pairEntries, startPair } from './records.js';

export class PairPass extends Pass {
  readonly isSelf = false;
  readonly #prepared: PreparedNetwork;
  /** The places of the two inputs among those of all sets. */
  readonly #pair = [0, 0];

  constructor(prepared: PreparedNetwork) {
    const { program, termCount } = prepared;
    super(program, {
      entries: pairEntries(program),
      termCount,
      extra: [0, 0].map(() => termCount * even(program.positions)),
    });
    this.#prepared = prepared;
  }

  activate(step: ActivationStep): void {
    const expectations = this.#prepared.expectations[step.slot];
    const length = expectations.count * even(this.strip.columns);
    for (let side = 0; side < 2; side++)
      this.extra[side].set(expectations.terms.subarray(this.#pair[side] * length, (this.#pair[side] + 1) * length));
    this.sweeper.apply(this.strip, expectations, this.extra[0], this.extra[1], step);
  }

  matrices(slot: number): Block[] {
    return this.#pair.map((place) => this.#prepared.matrices[slot][place]);
  }

  fill(rows: Span, columns: Span, onDiagonal: boolean): Block[] {
    const { program, inputs, starts } = this.#prepared;
    const [nngp, ntk] = [0, 0].map(() =>
      block(rows.count, columns.count, new Float64Array(rows.count * columns.count)),
    );
    for (let i = 0; i < rows.count; i++) {
      for (let j = 0; j < (onDiagonal ? i : columns.count); j++) {
        this.#pair[0] = starts[rows.set] + rows.first + i;
        this.#pair[1] = starts[columns.set] + columns.first + j;
        startPair(
          this.strip,
          program,
          rowOf(inputs[rows.set], rows.first + i),
          rowOf(inputs[columns.set], columns.first + j),
        );
        this.run(program.steps);
        nngp.data[i * columns.count + j] = this.strip.nngp[0];
        ntk.data[i * columns.count + j] = this.strip.ntk[0];
      }
    }
    return [nngp, ntk];
  }
}
