import { sum, tabulate } from '@bochner/numerics';
import type { SpectrumCurve, SpectrumView } from '../figure.js';
import { unpack } from '../values.js';
import { formatInterval, frequencyUnit, percent } from '../wording.js';
import { formatNumber, formatSpan, optional } from './format.js';
import type { Meter } from './scene.js';

/** Interpolated as `quantiles` does it, which would bring WebAssembly into every page. */
export function quantileOf(sorted: Float64Array, probability: number): number {
  const position = probability * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  return below + (position % 1) * (sorted[Math.ceil(position)] - below);
}

function readingOf(
  cells: NonNullable<SpectrumCurve['cells']>,
  first: number,
  last: number,
  level: number,
  unit: string,
): string {
  const all = unpack(cells.power);
  const power = all.subarray(first, last);
  if (!cells.spread) return `${formatNumber(sum(power), 4)}${unit} (the area under the curve)`;
  const spread = unpack(cells.spread);
  const totals = tabulate(spread.length / all.length, (draw) =>
    sum(power.map((median, cell) => median * Math.exp(Number(cells.unit) * spread[draw * all.length + first + cell]))),
  ).sort();
  const [lower, median, upper] = [(1 - level) / 2, 0.5, (1 + level) / 2].map((share) => quantileOf(totals, share));
  const written = formatInterval({ median, lower, upper });
  return `${written.median}${unit} (${percent(level)} interval ${written.lower} to ${written.upper}, from ${totals.length} draws)`;
}

export function meterOf(view: SpectrumView, curves: SpectrumCurve[], level: number): Meter | undefined {
  const measured = curves.filter(({ cells }) => cells);
  if (!view.edges || measured.length === 0) return undefined;
  const edges = unpack(view.edges);
  const unit = view.varianceUnit ? ` ${view.varianceUnit}` : '';
  return {
    edges,
    describe: (first, last) => [
      `Power from ${formatSpan(edges[first], edges[last], 6)} ${frequencyUnit(optional(view.timeUnit))}`,
      ...measured.map(({ label, cells }) => `${label}: ${readingOf(cells!, first, last, level, unit)}`),
    ],
  };
}
