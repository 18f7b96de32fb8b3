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
  readonly #views: Map<number, Float64Array>[] = [];

  constructor(prepared: PreparedNetwork) {
    const { program, termCount } = prepared;
    super(program, {
      entries: pairEntries(program),
      termCount,
      extra: [0, 0].map(() => termCount * even(program.positions)),
    });
    this.#prepared = prepared;
  }

  /** Making a view takes as long as a small step, and each is needed for a whole row or column. */
  #termsOf(slot: number, place: number, length: number): Float64Array {
    const views = (this.#views[slot] ??= new Map());
    if (!views.has(place))
      views.set(place, this.#prepared.expectations[slot].terms.subarray(place * length, (place + 1) * length));
    return views.get(place)!;
  }

  activate(step: ActivationStep): void {
    const expectations = this.#prepared.expectations[step.slot];
    const length = expectations.count * even(this.strip.columns);
    for (let side = 0; side < 2; side++) this.extra[side].set(this.#termsOf(step.slot, this.#pair[side], length));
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
    const others = Array.from({ length: columns.count }, (_, j) => rowOf(inputs[columns.set], columns.first + j));
    for (let i = 0; i < rows.count; i++) {
      const own = rowOf(inputs[rows.set], rows.first + i);
      for (let j = 0; j < (onDiagonal ? i : columns.count); j++) {
        this.#pair[0] = starts[rows.set] + rows.first + i;
        this.#pair[1] = starts[columns.set] + columns.first + j;
        startPair(this.strip, program, own, others[j]);
        this.run(program.steps);
        nngp.data[i * columns.count + j] = this.strip.nngp[0];
        ntk.data[i * columns.count + j] = this.strip.ntk[0];
      }
    }
    return [nngp, ntk];
  }
}
