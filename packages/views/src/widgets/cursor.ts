// The point or cell that is being read, whether the pointer or the keys chose it.
import { shareOf, valueAt } from '../scenes/axes.js';
import type { Axis, Fact, Layer, Panel, Picture } from '../scenes/scene.js';
import type { Box } from './painter.js';

/** `track` is a raster's row or a readable layer, and `index` a column or a point. */
export interface Cursor {
  panel: number;
  track: number;
  index: number;
}

export interface Point {
  x: number;
  y: number;
}

// A faint curve beneath the others is read only when the pointer is this many pixels nearer to it.
const BACKGROUND_HANDICAP = 25;

const clamp = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value));

/** From the left, or from the top. */
function flipped(axis: Axis, direction: keyof Point, share: number): number {
  return direction === 'y' && !axis.reverse ? 1 - share : share;
}

export function toPixels(panel: Panel, box: Box, { x, y }: Point): Point {
  return {
    x: box.left + box.width * shareOf(panel.x, x),
    y: box.top + box.height * flipped(panel.y, 'y', shareOf(panel.y, y)),
  };
}

export function toValues(panel: Panel, box: Box, { x, y }: Point): Point {
  return {
    x: valueAt(panel.x, (x - box.left) / box.width),
    y: valueAt(panel.y, flipped(panel.y, 'y', (y - box.top) / box.height)),
  };
}

export function tracksOf({ layers }: Panel): Layer[] {
  return layers.filter(({ describe }) => describe);
}

/** The values at the cursor. In a raster, `within` is how far through the cell, from 0 to 1. */
export function valuesAt(panel: Panel, { track, index }: Cursor, within = 0.5): Point {
  const { raster } = panel;
  if (!raster) return { x: tracksOf(panel)[track]?.x[index], y: tracksOf(panel)[track]?.y[index] };
  return {
    x: valueAt({ domain: raster.x }, (index + within) / raster.columns),
    y: valueAt({ domain: raster.y }, (track + within) / raster.rows),
  };
}

/** The cell under a pixel, or the nearest point. Along a line, nearness across counts for most. */
export function cursorAt(panel: Panel, box: Box, pixel: Point): Omit<Cursor, 'panel'> | undefined {
  const { raster } = panel;
  if (raster) {
    const { x, y } = toValues(panel, box, pixel);
    return {
      track: clamp(Math.floor(raster.rows * shareOf({ domain: raster.y }, y)), raster.rows),
      index: clamp(Math.floor(raster.columns * shareOf({ domain: raster.x }, x)), raster.columns),
    };
  }
  const nearest = tracksOf(panel).map(({ x, y, tone, mark }, track) => {
    const weight = panel.y.link || ['points', 'cloud', 'peaks'].includes(mark) ? 1 : 0.02;
    let best = { track, index: -1, score: Infinity, distance: Infinity };
    for (let index = 0; index < x.length; index++) {
      const at = toPixels(panel, box, { x: x[index], y: y[index] });
      if (!(at.x >= box.left - 1 && at.x <= box.left + box.width + 1)) continue;
      const [across, down] = [at.x - pixel.x, at.y - pixel.y];
      const score = Math.hypot(across, weight * down);
      if (score < best.score)
        best = {
          track,
          index,
          score,
          distance: Math.hypot(across, down) + (tone === 'grey' ? BACKGROUND_HANDICAP : 0),
        };
    }
    return best;
  });
  return nearest.filter(({ index }) => index >= 0).sort((a, b) => a.distance - b.distance)[0];
}

/** The cursor some steps to the right and down. Down from a curve is the next curve. */
export function stepped(panel: Panel, cursor: Cursor, right: number, down: number): Cursor {
  const { raster } = panel;
  if (raster) {
    const track = clamp(cursor.track + (panel.y.reverse ? down : -down), raster.rows);
    return { ...cursor, track, index: clamp(cursor.index + right, raster.columns) };
  }
  const tracks = tracksOf(panel);
  const track = (cursor.track + Math.sign(down) + tracks.length) % tracks.length;
  const { x, y } = tracks[track];
  const readable = [...x.keys()].filter((at) => Number.isFinite(x[at] + y[at]));
  const now = valuesAt(panel, cursor).x;
  const distances = readable.map((at) => (down === 0 ? Math.abs(at - cursor.index) : Math.abs(x[at] - now)));
  const place = distances.indexOf(Math.min(...distances));
  return readable.length > 0 ? { ...cursor, track, index: readable[clamp(place + right, readable.length)] } : cursor;
}

export function isOn(panel: Panel | undefined, { track, index }: Cursor): boolean {
  if (panel?.raster) return track < panel.raster.rows && index < panel.raster.columns;
  return panel !== undefined && index < (tracksOf(panel)[track]?.x.length ?? 0);
}

export function readingAt(panel: Panel, { track, index }: Cursor): { facts: Fact[]; pictures: Picture[] } {
  const { raster } = panel;
  return raster
    ? { facts: raster.describe(track, index), pictures: raster.pictures?.(track, index) ?? [] }
    : { facts: tracksOf(panel)[track].describe!(index), pictures: [] };
}
