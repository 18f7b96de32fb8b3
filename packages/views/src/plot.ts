import { describe, readOptions, type Result } from '@bochner/numerics';
import type { Drawing, Figure } from './figure.js';
import { drawCoefficients, drawCorrelations, drawCriteria, drawOrders } from './figures/lags.js';
import { drawPoles } from './figures/poles.js';
import { drawSpectrograms } from './figures/spectrogram.js';
import { drawTraces } from './figures/traces.js';
import { drawProcesses } from './figures/gaussian-process.js';
import { drawEigenvalues, drawPhases, drawPropagation } from './figures/kernel-analysis.js';
import { drawLosses, drawTrajectories } from './figures/losses.js';
import { drawWidths } from './figures/widths.js';
import { drawMatrices } from './figures/matrix.js';
import { PLOT_RULES, type PlotOptions } from './figures/options.js';
import { drawSeries } from './figures/series.js';
import { drawSpectra } from './figures/spectrum.js';

type Drawer = (results: never[], options: PlotOptions) => Drawing;

/** Each function with the kinds that it draws together. The first that takes all the results is used. */
const DRAWERS: [Drawer, string[]][] = [
  [drawSpectra, ['posterior', 'spectrum', 'armaModel']],
  [drawSpectrograms, ['spectrogram']],
  [drawSeries, ['series', 'prediction']],
  [drawCorrelations, ['correlation']],
  [drawCoefficients, ['coefficients', 'armaModel']],
  [drawOrders, ['orders']],
  [drawCriteria, ['orderSelection']],
  [drawPoles, ['poles']],
  [drawTraces, ['chains']],
  [drawMatrices, ['kernelMatrix']],
  [drawProcesses, ['gaussianProcess', 'functionDraws']],
  [drawEigenvalues, ['eigenvalues']],
  [drawPropagation, ['propagation']],
  [drawPhases, ['phaseDiagram']],
  [drawLosses, ['training', 'flow', 'ensemble']],
  [drawTrajectories, ['trajectory']],
  [drawWidths, ['widthComparison']],
];

/** One result, several, or a record of them such as `net.kernels(x)`. */
export type Plottable = Result | readonly Result[] | { readonly [name: string]: Result };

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

function drawerOf(value: unknown): Drawer | undefined {
  const results = resultsIn(value) as (Result | undefined)[];
  if (results.length === 0 || results.length > MAX_SHOWN_TOGETHER) return undefined;
  return DRAWERS.find(([, kinds]) => results.every((result) => result?.version && kinds.includes(result.kind)))?.[0];
}

export function canPlot(value: unknown): value is Plottable {
  return drawerOf(value) !== undefined;
}

/** The figure of a result. Several curves are laid over each other, and several matrices stand side by side. */
export function plot(data: Plottable, options: PlotOptions = {}): Figure {
  const settings = readOptions('plot', options, PLOT_RULES);
  const results = resultsIn(data) as Result[];
  const draw = drawerOf(data);
  if (!draw) {
    const given = results.slice(0, MAX_SHOWN_TOGETHER + 1).map((result) => result?.kind ?? describe(result));
    throw new TypeError(
      `plot: expected 1 to ${MAX_SHOWN_TOGETHER} results that have figures with the same axes, got ${given.join(', ') || 'none'}.`,
    );
  }
  if (settings.labels && settings.labels.length !== results.length) {
    throw new RangeError(
      `plot: expected ${results.length} labels, one for each result, got ${settings.labels.length}.`,
    );
  }
  const { title, description, view, notes = [] } = draw(results as never[], settings);
  const warnings = [...new Set([...results.flatMap((result) => result.warnings), ...notes])];
  return { kind: 'figure', version: 1, title: settings.title ?? title, description, warnings, view };
}
