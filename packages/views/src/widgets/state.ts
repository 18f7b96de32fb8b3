import { argmax } from '@bochner/numerics';
import type { Figure, Range } from '../figure.js';
import { shareOf, valueAt, zoomed } from '../scenes/axes.js';
import { sceneOf } from '../scenes/index.js';
import type { Axis, Choices, Scene, Zooms } from '../scenes/scene.js';
import { type Cursor, isOn, type Point } from './cursor.js';

const DEEPEST_ZOOM = 1e-5;
const DIRECTIONS = ['x', 'y'] as const;

/** All that the reader has done to a figure. */
export class State {
  figure: Figure;
  choices: Choices = {};
  zooms: Zooms = {};
  cursor?: Cursor;
  /** The band whose power is read, by the frequencies at which the reader began and ended it. */
  brush?: { panel: number; ends: Range };
  /** Whether a plain drag brushes, in place of panning. */
  isBrushing = false;
  /** The scene before zooming, and after. */
  whole: Scene;
  scene: Scene;

  constructor(figure: Figure) {
    this.figure = figure;
    this.scene = this.whole = sceneOf(figure);
  }

  choose(choices: Choices, figure = this.figure): void {
    this.whole = sceneOf(figure, { ...this.choices, ...choices });
    this.figure = figure;
    Object.assign(this.choices, choices);
    this.setZooms(this.zooms);
    if (this.cursor && !isOn(this.scene.panels[this.cursor.panel], this.cursor)) this.cursor = undefined;
  }

  setZooms(zooms: Zooms): void {
    this.zooms = zooms;
    this.scene = zoomed(this.whole, zooms);
  }

  /** Gives each axis of a panel that can zoom a new range, as shares of the present one. It stays within the whole. */
  #reframe(panel: number, sharesOf: (axis: Axis, direction: keyof Point) => Range): void {
    const zooms = { ...this.zooms };
    for (const direction of DIRECTIONS) {
      const [whole, now] = [this.whole, this.scene].map(({ panels }) => panels[panel][direction]);
      if (!whole.link) continue;
      const [from, to] = sharesOf(now, direction).map((share) => shareOf(whole, valueAt(now, share)));
      const length = Math.max(DEEPEST_ZOOM, to - from);
      const start = Math.max(0, Math.min(1 - length, from));
      if (length < 1 - 1e-9) zooms[whole.link] = [valueAt(whole, start), valueAt(whole, start + length)];
      else delete zooms[whole.link];
    }
    this.setZooms(zooms);
  }

  /** A factor below 1 zooms in. The values `about` stay where they are, and by default the middle does. */
  zoom(panel: number, factor: number, about?: Point): void {
    this.#reframe(panel, (axis, direction) => {
      const fixed = about ? shareOf(axis, about[direction]) : 0.5;
      return [fixed * (1 - factor), fixed + (1 - fixed) * factor];
    });
  }

  /** Moves the values `from` to where `to` are now. */
  pan(panel: number, from: Point, to: Point): void {
    this.#reframe(panel, (axis, direction) => {
      const shift = shareOf(axis, from[direction]) - shareOf(axis, to[direction]);
      return [shift, 1 + shift];
    });
  }

  /** Pans as far as it takes to bring these values into view. */
  reveal(panel: number, values: Point): void {
    this.#reframe(panel, (axis, direction) => {
      const share = shareOf(axis, values[direction]);
      const shift = share < 0 ? share - 0.1 : share > 1 ? share - 0.9 : 0;
      return [shift, 1 + shift];
    });
  }

  /** The brushed band, snapped to its meter's edges, and what the meter reads. */
  band(): { panel: number; range: Range; lines: string[] } | undefined {
    const meter = this.brush && this.scene.panels[this.brush.panel]?.meter;
    if (!this.brush || !meter) return undefined;
    const { edges } = meter;
    const [low, high] = this.brush.ends
      .map((end) => argmax(edges.map((edge) => -Math.abs(edge - end))))
      .sort((a, b) => a - b);
    const first = Math.min(low, edges.length - 2);
    const last = Math.max(high, first + 1);
    return { panel: this.brush.panel, range: [edges[first], edges[last]], lines: meter.describe(first, last) };
  }
}
