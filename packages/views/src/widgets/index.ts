// The interactive figure. It needs a browser and nothing else, so it outlives the kernel.
import { type Figure, WIDTHS } from '../figure.js';
import type { Control, Scene } from '../scenes/scene.js';
import { widthOf } from '../specs/layout.js';
import { PAGE_WIDTH } from '../specs/style.js';
import { valuesAt } from './cursor.js';
import { exportButtons } from './exports.js';
import { followKeys, followPointer, ZOOM_STEP } from './gestures.js';
import { Overlay } from './overlay.js';
import { Painter } from './painter.js';
import { State } from './state.js';
import { createBar, createButton, createField, element, part } from './toolbar.js';

export type { Figure };

export interface Widget {
  /** Shows another figure, and keeps the reader's settings and zoom. */
  update(figure: Figure): Promise<void>;
  dispose(): void;
}

export interface MountOptions {
  /** Folds the controls away behind one word. */
  compact?: boolean;
}

const WIDEST = 960;
const RESIZE_STEP = 10;
const THEME_ATTRIBUTE = 'data-jp-theme-light';
const HINT = 'Click, then scroll to zoom. Drag to pan. Arrow keys read values.';
const BRUSH: Control = {
  name: 'brush',
  label: 'Drag for band power',
  type: 'switch',
  choices: ['off', 'on'],
  initial: 'off',
};

class FigureWidget implements Widget {
  readonly #host: HTMLElement;
  readonly #state: State;
  readonly #canvas = element('div', '');
  readonly #painter = new Painter(this.#canvas);
  readonly #overlay = new Overlay();
  readonly #stage = Object.assign(part('stage', this.#canvas, this.#overlay.marks), { role: 'img', tabIndex: 0 });
  readonly #fields = part('fields');
  readonly #root: HTMLElement;
  readonly #resizes = new ResizeObserver(() => void this.refresh());
  readonly #themes = new MutationObserver(() => void this.refresh());
  /** What the canvas and the fields show. */
  #drawn?: { scene: Scene; width: number; dark: boolean };
  #fieldsShown = '';
  #painting: Promise<void> = Promise.resolve();
  #isDisposed = false;

  constructor(host: HTMLElement, figure: Figure, { compact }: MountOptions) {
    this.#host = host;
    const state = (this.#state = new State(figure));
    const surface = {
      stage: this.#stage,
      state,
      boxes: () => this.#painter.boxes(),
      changed: (byKey?: boolean) => void this.refresh(byKey),
    };
    followPointer(surface);
    followKeys(surface);
    this.#stage.setAttribute('aria-description', HINT);
    const hint = Object.assign(part('hint', HINT), { title: HINT });
    const bar = createBar(
      this.#fields,
      part('tools', hint, part('buttons', ...this.#zoomButtons()), part('buttons', ...exportButtons(state))),
    );
    const { readout, band, spoken } = this.#overlay;
    const controls = compact ? element('details', '', element('summary', '', 'Controls'), bar) : bar;
    this.#root = part('widget', this.#stage, readout, band, controls, spoken);
    host.replaceChildren(this.#root);
    this.#resizes.observe(host);
    this.#themes.observe(document.body, { attributeFilter: [THEME_ATTRIBUTE] });
  }

  #zoomButtons(): HTMLElement[] {
    const state = this.#state;
    const zoomAll = (factor: number): void => {
      const done = new Set<string | undefined>();
      state.scene.panels.forEach((panel, index) => {
        const { cursor } = state;
        if (!done.has(panel.x.link))
          state.zoom(index, factor, cursor?.panel === index ? valuesAt(panel, cursor) : undefined);
        done.add(panel.x.link);
      });
    };
    const button = (label: string, name: string, action: () => void): HTMLElement =>
      createButton(label, () => void this.#after(action), name);
    return [
      button('+', 'Zoom in', () => zoomAll(ZOOM_STEP)),
      button('−', 'Zoom out', () => zoomAll(1 / ZOOM_STEP)),
      button('Reset', 'Reset zoom', () => state.setZooms({})),
    ];
  }

  #after(change: () => void): Promise<void> {
    change();
    return this.refresh();
  }

  /** Makes the fields anew only if they differ from the state, so that the one in use keeps the focus. */
  #showFields(): void {
    const state = this.#state;
    const valueOf = ({ name, choices, initial }: Control): string =>
      choices.includes(state.choices[name]) ? state.choices[name] : initial;
    const wanted = (): string => JSON.stringify(state.scene.controls.map((control) => [control, valueOf(control)]));
    if (wanted() === this.#fieldsShown) return;
    const shown = state.scene.controls;
    const fields = shown.map((control) =>
      createField(control, valueOf(control), (choice) => {
        state.choose({ [control.name]: choice });
        this.#fieldsShown = JSON.stringify(shown.map((it) => [it, valueOf(it)]));
        void this.refresh();
      }),
    );
    const brush = (choice: string): void =>
      void this.#after(() => {
        state.isBrushing = choice === 'on';
        state.brush = undefined;
      });
    if (state.scene.panels.some(({ meter }) => meter))
      fields.push(createField(BRUSH, state.isBrushing ? 'on' : 'off', brush));
    this.#fields.replaceChildren(...fields);
    this.#fieldsShown = wanted();
  }

  #width(): number {
    const room = this.#host.clientWidth || this.#drawn?.width || PAGE_WIDTH;
    const most = widthOf(this.#state.figure.style, WIDEST);
    return Math.max(WIDTHS[0], Math.min(most, RESIZE_STEP * Math.floor(room / RESIZE_STEP)));
  }

  async #paint(speaks: boolean): Promise<void> {
    if (this.#isDisposed) return;
    const { figure, scene } = this.#state;
    const [width, dark] = [this.#width(), document.body.getAttribute(THEME_ATTRIBUTE) === 'false'];
    if (scene !== this.#drawn?.scene || width !== this.#drawn.width || dark !== this.#drawn.dark) {
      this.#drawn = { scene, width, dark };
      this.#stage.ariaLabel = [figure.description, ...figure.warnings].join(' ');
      this.#root.style.maxWidth = `${width}px`;
      this.#showFields();
      await this.#painter.paint(figure, scene, { width, dark });
    }
    this.#overlay.show(this.#state, this.#painter.boxes(), this.#stage, speaks);
  }

  /** Brings the page up to the state. Paintings wait for each other, and one with nothing new to show does no work. */
  refresh(speaks = false): Promise<void> {
    const painting = this.#painting.then(() => this.#paint(speaks));
    this.#painting = painting.catch(() => {});
    return painting;
  }

  async update(figure: Figure): Promise<void> {
    return this.#after(() => this.#state.choose({}, figure));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#resizes.disconnect();
    this.#themes.disconnect();
    this.#painter.dispose();
    this.#root.remove();
  }
}

/** Draws `figure` in `host`, and draws it again when the width, the theme or a control changes. */
export async function mountFigure(host: HTMLElement, figure: Figure, options: MountOptions = {}): Promise<Widget> {
  const widget = new FigureWidget(host, figure, options);
  await widget.refresh().catch((error: unknown) => {
    widget.dispose();
    throw error;
  });
  return widget;
}
