// A block of a network on vectors: one matrix product, then bands small enough to stay in cache through all the layers.
import type { Block } from '@bochner/numerics';
import type { Span } from '../engine/blocks.js';
import { innerProducts } from '../engine/inner-products.js';
import { even } from '../engine/strip.js';
import type { ActivationStep } from '../layers/activation.js';
import type { PreparedNetwork } from './kernel-type.js';
import { Pass } from './pass.js';

const BAND_ENTRIES = 16384;

export class VectorPass extends Pass {
  readonly isSelf = false;
  readonly #prepared: PreparedNetwork;
  readonly #rows: Span;
  readonly #columns: Span;
  #top = 0;

  constructor(prepared: PreparedNetwork, rows: Span, columns: Span) {
    const { program, expectations, starts } = prepared;
    const entries = rows.count * even(columns.count);
    const lengths = expectations.flatMap(({ count }) => [count * even(rows.count), count * even(columns.count)]);
    super(program, {
      entries: BAND_ENTRIES + 2 * even(columns.count),
      termCount: prepared.termCount,
      extra: [entries, entries, ...lengths],
    });
    expectations.forEach(({ terms, count }, slot) =>
      [rows, columns].forEach(({ set, first }, side) => {
        const to = this.extra[2 + 2 * slot + side];
        to.set(terms.subarray((starts[set] + first) * count).subarray(0, to.length));
      }),
    );
    this.#prepared = prepared;
    this.#rows = rows;
    this.#columns = columns;
  }

  activate(step: ActivationStep): void {
    const expectations = this.#prepared.expectations[step.slot];
    this.sweeper.apply(
      this.strip,
      expectations,
      this.extra[2 + 2 * step.slot].subarray(this.#top * expectations.count),
      this.extra[3 + 2 * step.slot],
      step,
    );
  }

  matrices(): never {
    throw new Error('Vectors have no positions to mix.');
  }

  fill(onDiagonal: boolean): Block[] {
    const { strip } = this;
    const { inputs, program } = this.#prepared;
    const [rows, columns, stride] = [this.#rows.count, this.#columns.count, even(this.#columns.count)];
    const [nngp, ntk] = this.extra;
    innerProducts(inputs, this.#rows, this.#columns, onDiagonal, 1 / program.channels, {
      data: nngp,
      rows,
      columns,
      stride,
    });
    const height = even(Math.floor(BAND_ENTRIES / stride) || 1);
    for (this.#top = 0; this.#top < rows; this.#top += height) {
      const bottom = Math.min(rows, this.#top + height);
      strip.nngp = nngp.subarray(this.#top * stride);
      strip.ntk = ntk.subarray(this.#top * stride);
      strip.reshape(bottom - this.#top, columns, false).hasNtk = false;
      if (onDiagonal) strip.columns = bottom;
      this.run(program.steps);
    }
    return [nngp, ntk].map((data) => ({ data, rows, columns, stride }));
  }
}
