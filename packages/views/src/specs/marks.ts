// Marks are translucent through their fill or stroke, never their `opacity`: resvg aborts the process on a mark with
// an opacity that lies outside the picture.
import { extent } from '@bochner/numerics';
import type { Range } from '../figure.js';
import { FEW_POINTS, shareOf } from '../scenes/axes.js';
import type { Layer, Panel } from '../scenes/scene.js';
import type { Bindings } from './bindings.js';
import type { Frame } from './layout.js';
import { inks, type Look, PIXELS_PER_LETTER, type Spec } from './style.js';

export interface Place {
  panel: Panel;
  frame: Frame;
  look: Look;
  bind: Bindings;
}

const LINE_HEIGHT = 15;
const LABEL_GAP = 8;
const MOST_LABELS = 3;
// A line that turns up or down more often than once in this many pixels is drawn thinner.
const PIXELS_PER_TURN = 3;

const along = (field: string): Spec => ({ field, type: 'quantitative' });
const SPAN = { y: along('lower'), y2: { field: 'upper' } };

/** Clipping takes a third of the time of a PNG, and a still needs it only for values that lie beyond its axes. */
export function mayOverflow({ panel, look }: Place, xs: ArrayLike<number>[], ys: ArrayLike<number>[]): boolean {
  const passes = (lists: ArrayLike<number>[], [low, high]: Range): boolean =>
    lists.map(extent).some(([least, most]) => least < low || most > high);
  return !look.still || passes(xs, panel.x.domain) || passes(ys, panel.y.domain);
}

/** Where the labels of the highest peaks in view go: beside it where there is room, in short if need be, or nowhere. */
function peakLabels({ x, y, lower, upper, text }: Layer, { panel, frame }: Place): { text: string; left: number }[] {
  const across = (value: number): number => frame.width * shareOf(panel.x, value);
  const heights = Array.from(y, (value) => frame.height * shareOf(panel.y, value));
  const taken = Array.from(x, (value, at) => ({
    left: across(value) - 4,
    right: across(value) + 4,
    height: heights[at] - 6,
  }));
  let inView = 0;
  return Array.from(x, (value, at) => {
    if (!(across(value) >= 0 && across(value) <= frame.width) || ++inView > MOST_LABELS) return { text: '', left: 0 };
    for (const wording of [text![at], text![at].replace(/ \(.*/, '')]) {
      const length = PIXELS_PER_LETTER * wording.length;
      for (const left of [across(upper![at]) + LABEL_GAP, across(lower![at]) - LABEL_GAP - length]) {
        const box = { left, right: left + length, height: heights[at] };
        const isClear = taken.every(
          (other) =>
            other.right < box.left || other.left > box.right || Math.abs(other.height - box.height) > LINE_HEIGHT,
        );
        if (!(left >= 0 && box.right <= frame.width && isClear)) continue;
        taken.push(box);
        return { text: wording, left };
      }
    }
    return { text: '', left: 0 };
  });
}

function peakSpec(layer: Layer, colour: string, place: Place): Spec {
  const { panel, frame, look, bind } = place;
  const { x, y, lower, upper } = layer;
  const labels = peakLabels(layer, place);
  const isRight = labels.map(({ left }, at) => left > frame.width * shareOf(panel.x, x[at]));
  const lettering = {
    type: 'text',
    align: { expr: 'datum.align' },
    dx: { expr: 'datum.shift' },
    dy: -5,
    fontSize: 11.5,
    clip: true,
  };
  const encoding = { x: along('anchor'), text: { field: 'text' } };
  return {
    data: bind.data({
      x,
      y,
      lower,
      upper,
      text: labels.map(({ text }) => text),
      anchor: x.map((_, at) => (isRight[at] ? upper : lower)![at]),
      align: isRight.map((right) => (right ? 'left' : 'right')),
      shift: isRight.map((right) => (right ? LABEL_GAP : -LABEL_GAP)),
    }),
    layer: [
      {
        mark: { type: 'rule', color: colour, strokeWidth: 1.5, clip: true },
        encoding: { x: along('lower'), x2: { field: 'upper' } },
      },
      { mark: { type: 'circle', color: colour, opacity: 1, size: 30, clip: true } },
      {
        mark: { ...lettering, stroke: inks(look).paper, strokeWidth: 3, strokeJoin: 'round', strokeOpacity: 0.8 },
        encoding,
      },
      { mark: lettering, encoding },
    ],
  };
}

/** Light on the darker half of the colours, and dark on the rest. */
function numberSpec({ x, y, text }: Layer, { panel, frame, bind }: Place): Spec {
  const { values, paint, columns } = panel.raster!;
  const shade = Array.from(values, (value) => ('domain' in paint && shareOf(paint, value) > 0.55 ? 'white' : 'black'));
  const fontSize = Math.min(13, Math.floor(frame.width / columns / 2.1));
  return {
    data: bind.data({ x, y, text, shade }),
    mark: { type: 'text', color: { expr: 'datum.shade' }, fontSize, clip: true },
    encoding: { text: { field: 'text' } },
  };
}

/** The points of a line that get a dot: all of a few, and else those between two gaps, which would not show. */
function dottedPoints({ x, y }: Layer): { x: Float64Array; y: Float64Array } | undefined {
  const isDrawn = (at: number): boolean => Number.isFinite(x[at] + y[at]);
  const isDotted = (_: number, at: number): boolean =>
    isDrawn(at) && (x.length <= FEW_POINTS || !(isDrawn(at - 1) || isDrawn(at + 1)));
  return x.some(isDotted) ? { x: x.filter(isDotted), y: y.filter(isDotted) } : undefined;
}

/** The marks of one layer, over its own data. */
export function layerSpec(layer: Layer, color: string, place: Place): Spec {
  const { panel, frame, bind } = place;
  const { mark, x, y, thickness = 1 } = layer;
  if (mark === 'peaks') return peakSpec(layer, color, place);
  if (mark === 'numbers') return numberSpec(layer, place);
  // On a log axis, what reaches down to zero or beyond starts at the foot.
  const foot = panel.y.log ? panel.y.domain[0] : 0;
  const lower =
    panel.y.log && layer.lower?.some((value) => value <= 0)
      ? layer.lower.map((value) => Math.max(value, foot))
      : layer.lower;
  const turns = y.filter((value, at) => (value - y[at - 1]) * (y[at + 1] - value) < 0).length;
  const isDense = turns > frame.width / PIXELS_PER_TURN;
  const standing = mark === 'bars' || mark === 'columns';
  const heights = [y, lower, layer.upper].filter((list) => list !== undefined);
  const clip = standing || mayOverflow(place, [x], heights);
  const shared = { color, clip };
  const line = { ...shared, type: 'line', strokeWidth: isDense ? 1 : 1.7, strokeJoin: 'round', order: false };
  const dot = { ...shared, type: 'circle', size: 32, opacity: 1 };
  const rule = { ...shared, type: 'rule', strokeWidth: 1.5 };
  const marks: Record<typeof mark, Spec[]> = {
    line: [{ mark: line }],
    dashed: [{ mark: { ...line, strokeWidth: layer.tone ? 1.2 : 2, strokeDash: [6, 4] } }],
    thin: [{ mark: { ...line, strokeWidth: 0.8, strokeOpacity: isDense && layer.tone ? 0.6 : 1 } }],
    draws: [{ mark: { ...line, strokeWidth: 0.7, strokeOpacity: 0.55 } }],
    path: [{ mark: { ...line, strokeWidth: 1.3 } }],
    points: [{ mark: { ...dot, size: layer.tone ? 20 : 32 } }],
    cloud: [{ mark: { ...dot, size: 12, fillOpacity: x.length > 1000 ? 0.35 : 0.6 } }],
    bars: [
      {
        mark: { ...rule, strokeWidth: Math.max(1, Math.min(4, frame.width / x.length / 2)) },
        encoding: { y2: { field: 'foot' } },
      },
    ],
    columns: [
      {
        mark: { ...shared, type: 'rect' },
        encoding: { x: along('left'), x2: { field: 'right' }, y2: { field: 'foot' } },
      },
      ...(lower ? [{ mark: { ...rule, color: inks(place.look).text }, encoding: SPAN }] : []),
    ],
    band: [{ mark: { ...shared, type: 'area', fillOpacity: 0.25 }, encoding: SPAN }, { mark: line }],
    intervals: [{ mark: rule, encoding: SPAN }, { mark: dot }],
  };
  const curve = { x, y, lower, upper: layer.upper };
  const standIn = standing || mark === 'intervals' ? undefined : bind.standIn?.(curve, place);
  const data = bind.data({
    ...(standIn?.curve ?? curve),
    ...(standing && { foot: x.map(() => foot) }),
    ...(mark === 'columns' && {
      left: x.map((at) => at - 0.48 * thickness),
      right: x.map((at) => at + 0.48 * thickness),
    }),
  });
  const own = (Object.hasOwn(marks, mark) ? marks[mark] : marks.line).map((spec, index) =>
    standIn ? { ...spec, name: `${standIn.name}_${index}` } : spec,
  );
  const dotted = mark === 'line' || mark === 'band' ? dottedPoints(layer) : undefined;
  return {
    data,
    layer: dotted
      ? [...own, { data: bind.data(dotted), mark: { ...dot, size: x.length > FEW_POINTS ? 12 : 24 } }]
      : own,
  };
}
