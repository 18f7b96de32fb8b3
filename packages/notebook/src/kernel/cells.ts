// Runs cells with tslab, and turns their values and errors into Jupyter's messages.
import { inspect } from 'node:util';
import { abandonWork, checkpoint, Interrupted, setProgressDisplay } from '@bochner/numerics';
import { toBundle } from '@bochner/views';
import type { Content } from '../protocol/wire.js';
import { failureOf, failureOfReports } from './failure.js';
import { SIGNAL } from './link.js';
import { progressBar } from './output.js';
import type { Publish } from './publisher.js';
import { startTslab, type Tslab } from './tslab.js';

/** What tslab has said about one cell. */
interface Outcome {
  values: unknown[];
  errors: unknown[][];
}

export class Cells {
  readonly editor: Tslab['editor'];
  readonly #tslab: Tslab;
  readonly #publish: Publish;
  readonly #signals: Int32Array;
  readonly #progress: ReturnType<typeof progressBar>;
  #count = 0;
  #outcome: Outcome = { values: [], errors: [] };
  #giveUp?: (reason: Interrupted) => void;

  constructor(publish: Publish, signals: Int32Array) {
    this.#publish = publish;
    this.#signals = signals;
    this.#progress = progressBar(publish);
    setProgressDisplay(this.#progress);
    this.#tslab = startTslab({
      compiled() {
        checkpoint();
        Atomics.store(signals, SIGNAL.inUserCode, 1);
      },
      log: (value) => this.#outcome.values.push(value),
      error: (...report) => this.#outcome.errors.push(report),
      display: (content, update) =>
        publish(update ? 'update_display_data' : 'display_data', { metadata: {}, ...content }),
    });
    this.editor = this.#tslab.editor;
  }

  interrupt(): void {
    this.#giveUp?.(new Interrupted());
    this.#tslab.interrupt();
  }

  async #run(code: string): Promise<Outcome> {
    const outcome = (this.#outcome = { values: [], errors: [] });
    this.#progress.startCell();
    try {
      await new Promise((resolve, reject) => {
        this.#giveUp = reject;
        // A turn of its own, so that stopping the cell by force unwinds nothing of ours.
        setImmediate(() => this.#tslab.execute(code).then(resolve, reject));
      });
    } finally {
      Atomics.store(this.#signals, SIGNAL.inUserCode, 0);
      abandonWork();
      this.#progress.clear();
    }
    return outcome;
  }

  async execute({ code, silent, store_history }: Content): Promise<Content> {
    const execution_count = silent || store_history === false ? this.#count : ++this.#count;
    const publish: Publish = silent ? () => {} : this.#publish;
    publish('execute_input', { code, execution_count });
    const failure = await this.#run(String(code))
      .then(async ({ values, errors }) => {
        if (errors.length > 0) return failureOfReports(errors);
        for (const value of values) {
          const bundle = (await toBundle(value)) ?? { data: { 'text/plain': inspect(value) }, metadata: {} };
          publish('execute_result', { ...bundle, execution_count });
        }
        return undefined;
      })
      .catch(failureOf);
    if (!failure) return { status: 'ok', execution_count, payload: [], user_expressions: {} };
    publish('error', failure);
    return { status: 'error', execution_count, ...failure };
  }
}
