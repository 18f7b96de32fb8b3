import { roundStep } from '../scenes/axes.js';
import type { Axis } from '../scenes/scene.js';
import type { Bindings } from './bindings.js';
import { LONGEST_TICK } from './layout.js';
import { PIXELS_PER_LETTER, type Spec, wrap } from './style.js';

/** About `count` round values: powers of ten on a log axis, and else multiples of 1, 2 or 5 times one. */
export function tickValues({ domain: [low, high], log, whole }: Axis, count: number): number[] {
  const decades = Math.log10(high / low);
  const inside = (value: number): boolean => value >= low && value <= high;
  if (log && decades >= 0.8) {
    const every = Math.ceil(decades / (count + 1));
    const first = every * Math.floor(Math.log10(low) / every);
    const factors = 3 * decades <= count + 2 ? [1, 2, 5] : 2 * decades <= count + 1 ? [1, 3] : [1];
    return Array.from({ length: Math.ceil(decades / every) + 2 }, (_, index) => first + index * every)
      .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
      .filter(inside);
  }
  const step = roundStep(Math.max(whole ? 1 : 0, (high - low) / (count + 1.5)));
  return Array.from({ length: count + 3 }, (_, index) =>
    Number(((Math.floor(low / step) + index) * step).toPrecision(14)),
  ).filter(inside);
}

function withPowerOfTen(value: number): string {
  const [factor, power] = value.toExponential().split(/e\+?/);
  const raised = power.replace(/./g, (character) => '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'['-0123456789'.indexOf(character)]);
  return `${factor === '1' ? '' : `${factor}×`}10${raised}`;
}

/** The shortest way to write all of them alike. */
export function tickLabels(values: number[], isLog?: boolean): string[] {
  const sizes = values.map(Math.abs).filter((size) => size > 0);
  const isPlain = sizes.every((size) => size >= (isLog ? 1e-3 : 1e-4)) && sizes.every((size) => size < 1e6);
  return values.map((value) => {
    const [plain, short] = [String(value), withPowerOfTen(value)];
    return (
      value === 0 ||
      isPlain ||
      (!isLog && plain.length <= short.length && sizes.some((size) => String(size).length > 8))
        ? plain
        : short
    ).replaceAll('-', '−');
  });
}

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
