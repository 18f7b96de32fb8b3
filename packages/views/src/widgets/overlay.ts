// What lies over the canvas: the cursor with its read-out, and the brushed band.
import type { Fact } from '../scenes/scene.js';
import { type Cursor, type Point, readingAt, toPixels, valuesAt } from './cursor.js';
import { type Box, canvasOf } from './painter.js';
import type { State } from './state.js';
import { element, part } from './toolbar.js';

const DOT = 10;
const GAP = 14;

/** A mark between two corners, cut off at the panel's edges. */
function mark(name: string, box: Box, a: Point, b: Point): HTMLElement[] {
  const [left, right] = [Math.max(box.left, Math.min(a.x, b.x)), Math.min(box.left + box.width, Math.max(a.x, b.x))];
  const [top, bottom] = [Math.max(box.top, Math.min(a.y, b.y)), Math.min(box.top + box.height, Math.max(a.y, b.y))];
  if (!(left <= right && top <= bottom)) return [];
  const made = part(name);
  made.style.cssText = `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
  return [made];
}

function factParts([name, value]: Fact): HTMLElement[] {
  if (!name) return [element('b', '', value)];
  return [element('span', '', name), Object.assign(element('span', '', value), { className: 'bochner-value' })];
}

export class Overlay {
  readonly marks = part('marks');
  readonly readout = Object.assign(part('readout'), { hidden: true });
  readonly band = Object.assign(part('band'), { role: 'status' });
  readonly spoken = Object.assign(part('spoken'), { ariaLive: 'polite' });

  show(state: State, boxes: Box[], stage: HTMLElement, speaks: boolean): void {
    const cursor = state.cursor && boxes[state.cursor.panel] ? state.cursor : undefined;
    this.marks.replaceChildren(...this.#brush(state, boxes), ...(cursor ? this.#cursor(state, cursor, boxes) : []));
    const panel = cursor && state.scene.panels[cursor.panel];
    const { facts = [], pictures = [] } = panel ? readingAt(panel, cursor) : {};
    this.readout.hidden = facts.length === 0;
    if (speaks) this.spoken.textContent = facts.map((fact) => fact.join(' ')).join('. ');
    if (!panel || this.readout.hidden) return;
    const images = pictures.length > 0 ? [element('div', '', ...pictures.map(canvasOf))] : [];
    this.readout.replaceChildren(...facts.flatMap(factParts), ...images);
    const at = toPixels(panel, boxes[cursor.panel], valuesAt(panel, cursor));
    this.#place({ x: at.x - stage.scrollLeft, y: at.y }, stage);
  }

  /** Beside the point if there is room, and else above or below it. It stays within the figure, which may be clipped. */
  #place({ x, y }: Point, stage: HTMLElement): void {
    const { offsetWidth: width, offsetHeight: height } = this.readout;
    const room = stage.parentElement!.clientWidth;
    const within = (value: number, most: number): number => Math.max(0, Math.min(most, value));
    const beside = [x + GAP, x - GAP - width].find((left) => left >= 0 && left + width <= room);
    const top = y + GAP + height <= stage.clientHeight ? y + GAP : y - GAP - height;
    this.readout.style.left = `${beside ?? within(x - width / 2, room - width)}px`;
    this.readout.style.top = `${within(top, stage.clientHeight - height)}px`;
  }

  #brush(state: State, boxes: Box[]): HTMLElement[] {
    const band = state.band();
    const text = band?.lines.join('\n') ?? '';
    if (this.band.textContent !== text) this.band.textContent = text;
    if (!band || !boxes[band.panel]) return [];
    const [panel, box] = [state.scene.panels[band.panel], boxes[band.panel]];
    const [a, b] = band.range.map((x, end) => toPixels(panel, box, { x, y: panel.y.domain[end] }));
    return mark('brush', box, a, b);
  }

  /** A cell is marked in every panel with the same axes. */
  #cursor({ scene: { panels } }: State, cursor: Cursor, boxes: Box[]): HTMLElement[] {
    const own = panels[cursor.panel];
    if (!own.raster) {
      const { left, top, width, height } = boxes[cursor.panel];
      const { x, y } = toPixels(own, boxes[cursor.panel], valuesAt(own, cursor));
      const room = { left: left - DOT, top: top - DOT, width: width + 2 * DOT, height: height + 2 * DOT };
      return mark('dot', room, { x: x - DOT / 2, y: y - DOT / 2 }, { x: x + DOT / 2, y: y + DOT / 2 });
    }
    return panels.flatMap((panel, index) => {
      if (panel.x.link !== own.x.link || panel.y.link !== own.y.link || !boxes[index]) return [];
      const [a, b] = [0, 1].map((corner) => toPixels(panel, boxes[index], valuesAt(own, cursor, corner)));
      return mark('cell', boxes[index], a, b);
    });
  }
}
