import type { Axis } from '../scenes/scene.js';
import type { Bindings } from './bindings.js';
import { LONGEST_TICK } from './layout.js';
import { PIXELS_PER_LETTER, type Spec, wrap } from './style.js';
import { tickLabels, tickValues } from './ticks.js';

/** Ticks at just these values. Without a high `tickCount`, Vega would drop some. */
export function ownTicks(values: number[], labels: (string | string[])[], bind: Bindings): Spec {
  const labelExpr = `${bind.name(labels)}[indexof(${bind.name(values)}, datum.value)]`;
  return { values: bind.value(values), labelExpr, tickCount: 1000 };
}

/** The encoding of x or y that all of a panel's layers share. */
export function axisSpec(field: 'x' | 'y', axis: Axis, pixels: number, hasGrid: boolean, bind: Bindings): Spec {
  const count = Math.max(3, Math.round(pixels / (field === 'x' ? 68 : 45)));
  const values = axis.ticks?.map(({ at }) => at) ?? tickValues(axis, count);
  const labels = axis.ticks?.map(({ label }) => label) ?? tickLabels(values, axis.log);
  const longest = Math.max(0, ...labels.map((label) => label.length));
  const isCrowded =
    axis.ticks && field === 'x' && longest > 4 && (PIXELS_PER_LETTER * longest + 6) * labels.length > pixels;
  const slot = pixels / labels.length - 4;
  const words = labels.flatMap((label) => label.split(' '));
  const wraps = words.every((word) => PIXELS_PER_LETTER * word.length <= slot);
  return {
    field,
    type: 'quantitative',
    scale: {
      type: axis.log ? 'log' : 'linear',
      domain: bind.value(axis.domain),
      nice: false,
      ...(!axis.log && { zero: false }),
      reverse: Boolean(axis.reverse),
    },
    axis: {
      title: wrap(axis.title, pixels + 50, PIXELS_PER_LETTER + 0.3),
      grid: hasGrid && !axis.ticks,
      domain: hasGrid,
      ...(axis.ticks && {
        ticks: false,
        labelPadding: 4,
        labelFlush: false,
        labelLimit: field === 'x' ? 2 * LONGEST_TICK : LONGEST_TICK,
        labelSeparation: 1,
        labelOverlap: 'greedy',
      }),
      ...(isCrowded && !wraps && { labelAngle: -45, labelOverlap: 14 * labels.length > pixels }),
      ...(field === 'y' && !axis.ticks && { minExtent: 32 }),
      ...(bind.picksTicks && !axis.ticks
        ? { tickCount: count, format: '.8~g' }
        : ownTicks(values, isCrowded && wraps ? labels.map((label) => wrap(label, slot)) : labels, bind)),
    },
  };
}
