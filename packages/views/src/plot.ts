import { describe, readOptions, type Result } from '@bochner/numerics';
import type { Drawing, Figure } from './figure.js';
import { drawLosses } from './figures/losses.js';
import { drawMatrices } from './figures/matrix.js';
import { PLOT_RULES, type PlotOptions } from './figures/options.js';
import { drawSeries } from './figures/series.js';
import { drawSpectra } from './figures/spectrum.js';

/** Results whose kinds share a function can be drawn together. */
const DRAWERS: Record<string, (results: never[], options: PlotOptions) => Drawing> = {
  posterior: drawSpectra,
  spectrum: drawSpectra,
  series: drawSeries,
  kernelMatrix: drawMatrices,
  training: drawLosses,
  flow: drawLosses,
};

/** One result, several, or a record of them such as `net.kernels(x)`. */
export type Plottable = Result | readonly Result[] | { readonly [name: string]: Result };

function isDrawable(value: unknown): value is Result {
  const { kind, version } = (value ?? {}) as Partial<Result>;
  return typeof kind === 'string' && Object.hasOwn(DRAWERS, kind) && version !== undefined;
}

function resultsIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return typeof value === 'object' && value !== null && value.constructor === Object && !('kind' in value)
    ? Object.values(value)
    : [value];
}

export function isFigure(value: unknown): value is Figure {
  return (value as Partial<Figure> | undefined)?.kind === 'figure' && 'view' in (value as object);
}

const MAX_SHOWN_TOGETHER = 8;

export function canPlot(value: unknown): value is Plottable {
  const results = resultsIn(value);
  return (
    results.length > 0 &&
    results.length <= MAX_SHOWN_TOGETHER &&
    results.every((result) => isDrawable(result) && DRAWERS[result.kind] === DRAWERS[(results[0] as Result).kind])
  );
}

/** The figure of a result. Several curves are laid over each other, and several matrices stand side by side. */
export function plot(data: Plottable, options: PlotOptions = {}): Figure {
  const settings = readOptions('plot', options, PLOT_RULES);
  const results = resultsIn(data) as Result[];
  if (!canPlot(data)) {
    const given = results.slice(0, MAX_SHOWN_TOGETHER + 1).map((result) => result?.kind ?? describe(result));
    throw new TypeError(
      `plot: expected 1 to ${MAX_SHOWN_TOGETHER} results that share their axes (kinds: ${Object.keys(DRAWERS).join(', ')}), got ${given.join(', ') || 'none'}.`,
    );
  }
  if (settings.labels && settings.labels.length !== results.length) {
    throw new RangeError(
      `plot: expected ${results.length} labels, one for each result, got ${settings.labels.length}.`,
    );
  }
  const { title, description, view, notes = [] } = DRAWERS[results[0].kind](results as never[], settings);
  const warnings = [...new Set([...results.flatMap((result) => result.warnings), ...notes])];
  return { kind: 'figure', version: 1, title: settings.title ?? title, description, warnings, view };
}
