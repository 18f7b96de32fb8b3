// The pointer and the keys. Each changes the state and then calls `changed`.
import { cursorAt, type Point, stepped, toValues, tracksOf, valuesAt } from './cursor.js';
import type { Box } from './painter.js';
import type { State } from './state.js';

export interface Surface {
  stage: HTMLElement;
  state: State;
  boxes(): Box[];
  /** `byKey` is set when a screen reader should say what is now under the cursor. */
  changed(byKey?: boolean): void;
}

export const ZOOM_STEP = 0.6;
const ZOOM_PER_WHEEL_PIXEL = 0.002;
const PIXELS_PER_WHEEL_LINE = 30;
const LEAST_DRAG = 4;
// How far beyond its axes a panel still answers to the pointer.
const REACH = 4;

function pick({ state }: Surface): void {
  const { cursor, scene } = state;
  const chosen =
    cursor &&
    !scene.panels[cursor.panel].raster &&
    tracksOf(scene.panels[cursor.panel])[cursor.track].pick?.(cursor.index);
  if (chosen) state.choose(chosen);
}

export function followPointer(surface: Surface): void {
  const { stage, state, boxes, changed } = surface;
  let drag: { panel: number; start: Point; values: Point; brushes: boolean; hasMoved: boolean } | undefined;

  function pixelOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = stage.getBoundingClientRect();
    return { x: clientX - left + stage.scrollLeft, y: clientY - top };
  }
  const panelAt = ({ x, y }: Point): number =>
    boxes()
      .slice(0, state.scene.panels.length)
      .findIndex(
        ({ left, top, width, height }) =>
          Math.abs(x - left - width / 2) <= width / 2 + REACH && Math.abs(y - top - height / 2) <= height / 2 + REACH,
      );
  const valuesOf = (panel: number, pixel: Point): Point => toValues(state.scene.panels[panel], boxes()[panel], pixel);

  function point(pixel: Point): void {
    const panel = panelAt(pixel);
    const found = panel < 0 ? undefined : cursorAt(state.scene.panels[panel], boxes()[panel], pixel);
    state.cursor = found && { panel, track: found.track, index: found.index };
    stage.style.cursor = panel < 0 ? '' : 'crosshair';
  }

  stage.addEventListener('pointerdown', (event) => {
    const start = pixelOf(event);
    const panel = panelAt(start);
    if (panel < 0 || event.button !== 0) return;
    // Or JupyterLab would take a drag with Shift for a selection of cells.
    if (event.shiftKey) event.preventDefault();
    stage.focus({ preventScroll: true });
    stage.setPointerCapture(event.pointerId);
    const brushes = state.scene.panels[panel].meter !== undefined && (event.shiftKey || state.isBrushing);
    drag = { panel, start, values: valuesOf(panel, start), brushes, hasMoved: false };
    point(start);
    changed();
  });
  stage.addEventListener('pointermove', (event) => {
    const pixel = pixelOf(event);
    if (!drag) point(pixel);
    else if ((drag.hasMoved ||= Math.hypot(pixel.x - drag.start.x, pixel.y - drag.start.y) > LEAST_DRAG)) {
      const { panel, values } = drag;
      state.cursor = undefined;
      if (drag.brushes) state.brush = { panel, ends: [values.x, valuesOf(panel, pixel).x] };
      else state.pan(panel, values, valuesOf(panel, pixel));
    }
    changed();
  });
  stage.addEventListener('pointerup', () => {
    if (drag && !drag.hasMoved) {
      if (drag.brushes) state.brush = undefined;
      pick(surface);
    }
    drag = undefined;
    changed();
  });
  stage.addEventListener('pointercancel', () => (drag = undefined));
  stage.addEventListener('pointerleave', ({ pointerType }) => {
    if (pointerType !== 'touch') state.cursor = undefined;
    changed();
  });
  stage.addEventListener('dblclick', () => {
    state.setZooms({});
    changed();
  });
  stage.addEventListener(
    'wheel',
    (event) => {
      const pixel = pixelOf(event);
      const panel = panelAt(pixel);
      // The wheel is the page's until the reader has clicked the figure. A pinch comes with Ctrl.
      if (panel < 0 || !(event.ctrlKey || event.metaKey || document.activeElement === stage)) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      state.zoom(panel, Math.exp(ZOOM_PER_WHEEL_PIXEL * pixels), valuesOf(panel, pixel));
      point(pixel);
      changed();
    },
    { passive: false },
  );
}

const MOVES: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};
const LONG_STEP = 10;

export function followKeys(surface: Surface): void {
  const { stage, state, boxes, changed } = surface;
  let isExtending = false;

  /** Puts the cursor in the middle of a panel, on its first curve. */
  function enter(panel: number): void {
    const [shown, box] = [state.scene.panels[panel], boxes()[panel]];
    const middle = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    const found = cursorAt({ ...shown, layers: tracksOf(shown).slice(0, 1) }, box, middle);
    state.cursor = found && { panel, track: found.track, index: found.index };
  }

  function move([right, down]: [number, number], { shiftKey, ctrlKey }: KeyboardEvent): void {
    if (!state.cursor) {
      enter(0);
      if (Number.isFinite(right) || !state.cursor) return;
    }
    const { panel } = state.cursor;
    const shown = state.scene.panels[panel];
    const before = valuesAt(shown, state.cursor);
    const size = ctrlKey ? LONG_STEP : 1;
    state.cursor = stepped(shown, state.cursor, size * right, size * down);
    const after = valuesAt(shown, state.cursor);
    if (shiftKey && shown.meter)
      state.brush = { panel, ends: [isExtending ? state.brush!.ends[0] : before.x, after.x] };
    isExtending = shiftKey && state.brush !== undefined;
    state.reveal(panel, after);
  }

  function zoom(factor: number): void {
    const { cursor, scene } = state;
    state.zoom(cursor?.panel ?? 0, factor, cursor && valuesAt(scene.panels[cursor.panel], cursor));
  }

  function turn(by: number): void {
    const count = state.scene.panels.length;
    enter(state.cursor ? (state.cursor.panel + by + count) % count : 0);
  }

  const actions: Record<string, () => void> = {
    '+': () => zoom(ZOOM_STEP),
    '=': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
    '0': () => state.setZooms({}),
    PageDown: () => turn(1),
    PageUp: () => turn(-1),
    Enter: () => pick(surface),
    Escape: () => ([state.cursor, state.brush, isExtending] = [undefined, undefined, false]),
  };
  stage.addEventListener('keydown', (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isPlain = !ctrlKey && !metaKey && !altKey && !(shiftKey && key === 'Enter');
    if (key === 'Escape' && !state.cursor && !state.brush) return;
    isExtending &&= state.brush !== undefined;
    if (Object.hasOwn(MOVES, key) && !metaKey && !altKey) move(MOVES[key], event);
    else if (Object.hasOwn(actions, key) && isPlain) actions[key]();
    else return;
    event.preventDefault();
    event.stopPropagation();
    changed(true);
  });
  stage.addEventListener('blur', () => {
    state.cursor = undefined;
    changed();
  });
}
