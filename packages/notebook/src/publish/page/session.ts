// Decides which cells run. A cell always starts from the variables that the cells above it leave.
import type { PageCell } from '../payload.js';
import { CellView } from './cell-view.js';
import { WorkerClient } from './worker-client.js';

export class Session {
  readonly #cells: PageCell[];
  readonly #views: (CellView | undefined)[];
  readonly #worker = new WorkerClient();
  readonly #onBusy: (isBusy: boolean) => void;
  /** The sources with which the cells from the top have run. */
  #ran: (string | undefined)[] = [];
  /** For each cell, the edits from which its output came. A saved output came from none. */
  #shown: string[];
  #queue: { last: number; isWhole: boolean }[] = [];

  constructor(cells: PageCell[], onBusy: (isBusy: boolean) => void) {
    this.#cells = cells;
    this.#onBusy = onBusy;
    this.#views = cells.map((cell, index) => {
      const section = document.querySelector<HTMLElement>(`[data-cell="${index}"]`);
      if (!section || !('source' in cell) || !cell.source) return undefined;
      return new CellView(section, cell.source, { run: () => this.run(index), changed: () => this.#markStale() });
    });
    this.#shown = cells.map(() => '');
  }

  #editsUpTo(index: number): string {
    return this.#views
      .slice(0, index + 1)
      .map((view, at) => (view?.isEdited ? `${at}\0${view.source}\0` : ''))
      .join('');
  }

  #markStale(): void {
    this.#views.forEach((view, index) => view?.setStale(this.#shown[index] !== this.#editsUpTo(index)));
  }

  /** Runs one cell, and says whether those below may follow. Unless it is asked for, it shows only what is new. */
  async #runCell(index: number, isAsked: boolean): Promise<boolean> {
    const view = this.#views[index];
    const cell = this.#cells[index];
    const edits = this.#editsUpTo(index);
    const source = view?.source;
    const isCode = 'source' in cell;
    const isShown = isCode && (isAsked || (edits !== this.#shown[index] && !cell.isSkipped));
    const request = isCode ? { ...cell, source: cell.isSkipped && !isAsked ? '' : (source ?? '') } : cell;
    this.#ran.length = index;
    view?.setState('running');
    if (isShown) view?.begin();
    const ending = await this.#worker.run(index, request, (output) => {
      if (output.type === 'progress' || (isShown && cell.showsOutput)) view?.add(output);
    });
    if (!ending) {
      if (isShown) view?.restore();
      if (isShown) this.#shown[index] = '';
      return false;
    }
    const hasFailed = ending.status === 'error' && isCode && !cell.mayFail;
    if (!hasFailed) this.#ran.push(source);
    if (isShown || hasFailed) this.#shown[index] = edits;
    if (hasFailed && !isShown) view?.begin();
    if (isShown || hasFailed || ending.status === 'unavailable') await view?.end(ending);
    if (hasFailed && !isAsked) view?.reveal();
    view?.setState('idle');
    return !hasFailed;
  }

  async #work(): Promise<void> {
    const queue = this.#queue;
    this.#onBusy(true);
    for (let goesOn = true; goesOn && queue.length > 0; queue.shift()) {
      const { last, isWhole } = queue[0];
      const changed = this.#ran.findIndex((source, index) => source !== this.#views[index]?.source);
      const first = isWhole ? 0 : Math.min(last, changed < 0 ? this.#ran.length : changed);
      this.#views.slice(first, last + 1).forEach((view) => view?.setState('waiting'));
      for (let index = first; goesOn && index <= last; index++) {
        const cell = this.#cells[index];
        const isAsked = isWhole ? 'source' in cell && !cell.isSkipped : index === last;
        goesOn = (await this.#runCell(index, isAsked)) && queue === this.#queue;
      }
    }
    this.#markStale();
    if (queue === this.#queue) this.#rest();
  }

  #rest(): void {
    this.#queue = [];
    this.#views.forEach((view) => view?.setState('idle'));
    this.#onBusy(false);
  }

  /** Runs a cell, after those above it that have not run as they now stand. Without an index, runs all. */
  run(index?: number): void {
    const last = index ?? this.#cells.length - 1;
    this.#views[last]?.setState('waiting');
    if (this.#queue.push({ last, isWhole: index === undefined }) === 1) void this.#work();
  }

  stop(): void {
    this.#worker.stop();
    this.#ran = [];
    this.#rest();
  }

  reset(): void {
    this.stop();
    this.#views.forEach((view) => view?.reset());
    this.#shown = this.#cells.map(() => '');
  }
}
