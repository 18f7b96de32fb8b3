import type { EditorView } from '@codemirror/view';
import type { Ending, Output } from '../payload.js';
import { button, element } from './dom.js';
import { createEditor } from './editor.js';
import { isWidget, mountWidget, type Widget } from './widgets.js';

export type State = 'idle' | 'waiting' | 'running';

/** A code cell in the page: its editor, its buttons, and new outputs in place of the saved ones. */
export class CellView {
  readonly #section: HTMLElement;
  readonly #original: string;
  readonly #actions: { run(): void; changed(): void };
  readonly #code: HTMLElement;
  readonly #saved: HTMLElement;
  readonly #status = element('p', 'status');
  #fresh = element('div', 'outputs');
  #widgets: Promise<Widget | undefined>[] = [];
  #editor?: EditorView;

  constructor(section: HTMLElement, source: string, actions: { run(): void; changed(): void }) {
    this.#section = section;
    this.#original = source;
    this.#actions = actions;
    this.#code = section.querySelector('.input > pre')!;
    this.#saved = section.querySelector('.outputs') ?? section.appendChild(element('div', 'outputs'));
    const edit = button('Edit', 'Edit this cell', () => this.#edit());
    this.#code.after(
      element('div', 'actions', this.#status, edit, button('Run', 'Run this cell (Shift-Enter)', actions.run)),
    );
    this.#status.setAttribute('role', 'status');
    // Someone who selects code wants to copy it.
    this.#code.addEventListener('click', (event) => getSelection()?.isCollapsed && this.#edit(event));
  }

  get source(): string {
    return this.#editor?.state.doc.toString() ?? this.#original;
  }

  get isEdited(): boolean {
    return this.source !== this.#original;
  }

  #edit(point?: MouseEvent): void {
    this.#editor ??= createEditor(this.#original, this.#actions);
    this.#code.replaceWith(this.#editor.dom);
    this.#editor.focus();
    if (point) this.#editor.dispatch({ selection: { anchor: this.#editor.posAtCoords(point, false) } });
  }

  setState(state: State, status = { idle: '', waiting: 'Waiting', running: 'Running' }[state]): void {
    this.#section.dataset.state = state;
    this.#status.textContent = status;
  }

  setStale(isStale: boolean): void {
    this.#section.classList.toggle('stale', isStale);
  }

  reveal(): void {
    this.#section.querySelectorAll('details').forEach((folded) => (folded.open = true));
    this.#section.scrollIntoView({ block: 'nearest' });
  }

  /** Goes back to the saved outputs. */
  restore(): void {
    this.#widgets.splice(0).forEach(async (widget) => (await widget)?.dispose());
    this.#fresh.remove();
    this.#fresh = element('div', 'outputs');
    this.#saved.hidden = false;
    this.#section.querySelector('.notice')?.remove();
    this.setStale(false);
  }

  /** Readies the cell for new outputs. It keeps its height meanwhile, so that the page does not jump. */
  begin(): void {
    const { offsetHeight } = this.#fresh.isConnected ? this.#fresh : this.#saved;
    this.restore();
    this.#fresh.style.minHeight = `${offsetHeight}px`;
    this.#saved.after(this.#fresh);
    this.#saved.hidden = true;
  }

  add(output: Output): void {
    if (output.type === 'progress') return this.setState('running', output.text || undefined);
    if (output.type === 'stream') {
      const last = this.#fresh.lastElementChild;
      (last?.className === output.name ? last : this.#fresh.appendChild(element('pre', output.name))).append(
        output.text,
      );
    } else if (isWidget(output.data))
      this.#widgets.push(mountWidget(this.#fresh.appendChild(element('div', 'picture')), output.data));
    else this.#fresh.append(element('pre', 'text', String(output.data['text/plain'])));
  }

  async end(ending: Ending): Promise<void> {
    await Promise.all(this.#widgets);
    this.#fresh.style.minHeight = '';
    if (ending.status === 'error') this.#fresh.append(element('pre', 'error', ending.message));
    if (ending.status !== 'unavailable') return;
    this.restore();
    const kept = this.#saved.childElementCount > 0 ? ' Its saved output is shown.' : '';
    this.#section.firstElementChild!.after(
      element('p', 'notice', `This cell cannot run in the page: ${ending.message}${kept}`),
    );
  }

  reset(): void {
    this.#editor?.dom.replaceWith(this.#code);
    this.#editor?.destroy();
    this.#editor = undefined;
    this.restore();
    this.setState('idle');
  }
}
