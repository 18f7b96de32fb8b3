// The interactive figure. It needs a browser and nothing else, so it outlives the kernel.
import type { View } from 'vega';
import { Handler } from 'vega-tooltip';
import type { Figure } from '../figure.js';
import { controlsOf, toVegaLite } from '../specs/index.js';
import { PRINT } from '../specs/style.js';
import { createView } from '../vega-view.js';
import { createToolbar, element } from './toolbar.js';

export type { Figure };

export interface Widget {
  dispose(): void;
}

const NARROWEST = 300;
const WIDEST = 900;
const RESIZE_STEP = 20;
const THEME_ATTRIBUTE = 'data-jp-theme-light';

/** Lets the wheel zoom only once the pointer has moved on the figure, so that scrolling past it is not caught. */
function guardPageScrolling(stage: HTMLElement): void {
  let pointing = false;
  stage.addEventListener('pointermove', () => (pointing = true));
  stage.addEventListener('pointerleave', () => (pointing = false));
  stage.addEventListener('wheel', (event) => pointing || event.stopPropagation(), { capture: true, passive: true });
}

/** The signals that hold the range to which each axis is zoomed. */
function zoomsOf(view: View): [string, unknown][] {
  const { signals } = view.getState({
    signals: (name) => /^zoom\d*_(?!tuple)/.test(name ?? ''),
    data: () => false,
    recurse: false,
  });
  return Object.entries(signals).filter(([, range]) => Array.isArray(range));
}

/** Draws `figure` in `host`, and draws it again when the width, the theme or a control changes. */
export async function mountFigure(host: HTMLElement, figure: Figure): Promise<Widget> {
  const choices: Record<string, string> = {};
  const stage = element('div', 'overflow-x: auto');
  stage.setAttribute('role', 'img');
  stage.setAttribute('aria-label', String(figure.description));
  guardPageScrolling(stage);
  let view: View | undefined;
  let drawnWidth = 0;
  const width = (): number =>
    Math.max(
      NARROWEST,
      Math.min(WIDEST, RESIZE_STEP * Math.floor((host.clientWidth || drawnWidth || PRINT.width) / RESIZE_STEP)),
    );

  async function draw(keepZoom = true): Promise<void> {
    const zooms = keepZoom && view ? zoomsOf(view) : [];
    view?.finalize();
    drawnWidth = width();
    const dark = document.body.getAttribute(THEME_ATTRIBUTE) === 'false';
    const drawn = createView(toVegaLite(figure, { width: drawnWidth, dark, choices }), {
      renderer: 'canvas',
      container: stage,
      hover: true,
    });
    view = drawn.tooltip(new Handler({ theme: dark ? 'dark' : 'light' }).call);
    await drawn.runAsync();
    for (const [name, range] of zooms) drawn.signal(name, range);
    await drawn.runAsync();
  }

  host.replaceChildren(
    stage,
    createToolbar(controlsOf(figure), choices, { change: () => void draw(), reset: () => void draw(false) }),
  );
  await draw();
  const resizes = new ResizeObserver(() => width() !== drawnWidth && void draw());
  resizes.observe(host);
  const themes = new MutationObserver(() => void draw());
  themes.observe(document.body, { attributeFilter: [THEME_ATTRIBUTE] });
  return {
    dispose() {
      resizes.disconnect();
      themes.disconnect();
      view?.finalize();
      host.replaceChildren();
    },
  };
}
