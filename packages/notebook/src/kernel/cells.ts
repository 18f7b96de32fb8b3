// Runs cells with tslab, and turns their values and errors into Jupyter's messages.
import { inspect } from 'node:util';
import { MessageChannel } from 'node:worker_threads';
import { abandonWork, Interrupted, setProgressDisplay } from '@bochner/numerics';
import { type Bundle, toBundle, withNames } from '@bochner/views';
import type { Content } from '../protocol/wire.js';
import { type Failure, failureOf, failureOfReports } from './failure.js';
import { progressBar } from './output.js';
import type { Publish } from './publisher.js';
import { Tslab } from './tslab.js';

type Result = { bundle?: Bundle; failure?: Failure };

export class Cells {
  readonly editor: Tslab['editor'];
  readonly #tslab: Tslab;
  readonly #publish: Publish;
  readonly #progress: ReturnType<typeof progressBar>;
  #count = 0;
  #giveUp?: (reason: Interrupted) => void;

  constructor(publish: Publish) {
    this.#publish = publish;
    this.#progress = progressBar(publish);
    setProgressDisplay(this.#progress);
    // What is not JSON must fail in the cell that displays it, and not on the socket thread.
    this.#tslab = new Tslab((content, update) =>
      publish(update ? 'update_display_data' : 'display_data', JSON.parse(JSON.stringify(content))),
    );
    this.editor = this.#tslab.editor;
  }

  interrupt(): void {
    this.#giveUp?.(new Interrupted());
    this.#tslab.interrupt();
  }

  async #resultOf(code: string): Promise<Result> {
    const { value, errors } = await this.#tslab.execute(code);
    if (errors.length > 0) return { failure: failureOfReports(errors) };
    if (value === undefined) return {};
    const bundle = await toBundle(withNames(value, this.#tslab.variables));
    return { bundle: bundle ?? { data: { 'text/plain': inspect(value) }, metadata: {} } };
  }

  async #run(code: string): Promise<Result> {
    this.#progress.startCell();
    try {
      return await new Promise((resolve, reject) => {
        // A turn of its own, so that stopping the cell by force unwinds nothing of ours. Not an immediate: stopped after
        // another of the same batch, that leaves Node's queue of them in an endless loop.
        const { port1: turn, port2 } = new MessageChannel();
        turn.once('message', () => {
          turn.close();
          this.#resultOf(code).then(resolve, reject);
        });
        port2.postMessage(undefined);
        this.#giveUp = (reason) => {
          turn.removeAllListeners('message').close();
          reject(reason);
        };
      });
    } catch (thrown) {
      return { failure: failureOf(thrown) };
    } finally {
      this.#giveUp = undefined;
      this.#tslab.finish();
      abandonWork();
      this.#progress.clear();
    }
  }

  async #evaluate(expressions: object): Promise<Content> {
    const values: Content = {};
    for (const [name, expression] of Object.entries(expressions)) {
      const { bundle, failure } = await this.#run(`(${expression}\n)`);
      values[name] = failure ? { status: 'error', ...failure } : { status: 'ok', data: {}, metadata: {}, ...bundle };
    }
    return values;
  }

  async execute({ code, silent, store_history, user_expressions }: Content): Promise<Content> {
    const execution_count = silent || store_history === false ? this.#count : ++this.#count;
    this.#publish('execute_input', { code, execution_count });
    const { bundle, failure } = await this.#run(String(code));
    if (failure) {
      this.#publish('error', failure);
      return { status: 'error', execution_count, ...failure };
    }
    if (bundle) this.#publish('execute_result', { ...bundle, execution_count });
    return {
      status: 'ok',
      execution_count,
      payload: [],
      user_expressions: await this.#evaluate(user_expressions ?? {}),
    };
  }
}
