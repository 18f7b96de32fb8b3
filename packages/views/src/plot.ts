import { describe, readOptions, type Result } from '@bochner/numerics';
import type { Figure } from './figure.js';
import { chartOf } from './figures/chart.js';
import { drawConfusions } from './figures/confusion.js';
import { drawDatasets, drawSplits } from './figures/dataset.js';
import { type Drawing, figureOf } from './figures/finish.js';
import { drawProcesses } from './figures/gaussian-process.js';
import { drawEigenvalues, drawPhases, drawPropagation } from './figures/kernel-analysis.js';
import { drawMatrices } from './figures/kernel-matrix.js';
import { drawCoefficients, drawCorrelations, drawCriteria, drawOrders } from './figures/lags.js';
import { drawLosses, drawTrajectories } from './figures/losses.js';
import { drawNetworks } from './figures/network.js';
import { labelsOf, PLOT_RULES, type PlotOptions } from './figures/options.js';
import { drawPoles } from './figures/poles.js';
import { drawRecordings, drawSeries } from './figures/series.js';
import { drawSpectrograms } from './figures/spectrogram.js';
import { drawSpectra } from './figures/spectrum.js';
import { drawTraces } from './figures/traces.js';
import { drawWidths } from './figures/widths.js';

type Drawer = (results: never[], options: PlotOptions) => Drawing;

function drawGroup(figures: Figure[], { labels }: PlotOptions): Drawing {
  return {
    title: '',
    description: figures.map(({ description }) => description).join(' '),
    view: {
      type: 'group',
      figures: figures.map((figure, index) => ({ ...figure, title: labels?.[index] ?? figure.title })),
    },
  };
}

/** Each function with the kinds that it draws together. The first that takes all the results is used. */
const DRAWERS: [Drawer, string[]][] = [
  [drawSpectra, ['posterior', 'spectrum', 'armaModel']],
  [drawSpectrograms, ['spectrogram']],
  [drawSeries, ['series', 'prediction']],
  [drawRecordings, ['recording']],
  [drawCorrelations, ['correlation']],
  [drawCoefficients, ['coefficients', 'armaModel']],
  [drawOrders, ['orders']],
  [drawCriteria, ['orderSelection']],
  [drawPoles, ['poles']],
  [drawTraces, ['chains']],
  [drawMatrices, ['kernelMatrix']],
  [drawProcesses, ['gaussianProcess', 'functionDraws']],
  [drawConfusions, ['gpClassifier', 'scores', 'crossValidation']],
  [drawEigenvalues, ['eigenvalues']],
  [drawPropagation, ['propagation']],
  [drawPhases, ['phaseDiagram']],
  [drawNetworks, ['finiteNetwork']],
  [drawLosses, ['training', 'flow', 'ensemble']],
  [drawTrajectories, ['trajectory']],
  [drawWidths, ['widthComparison']],
  [drawDatasets, ['dataset']],
  [drawSplits, ['split']],
  [drawGroup, ['figure']],
];

/** One result, several, or a record of them such as `net.kernels(x)`. Figures are set side by side. */
export type Plottable = Result | readonly Result[] | { readonly [name: string]: Result };

const MAX_SHOWN_TOGETHER = 8;

function kindOf(value: unknown): string | undefined {
  const result = value as Partial<Result> | undefined;
  return result?.version ? result.kind : undefined;
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value?.constructor === Object && !('kind' in value);
}

function itemsIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [value];
}

export function isFigure(value: unknown): value is Figure {
  return (value as Partial<Figure> | undefined)?.kind === 'figure' && 'view' in (value as object);
}

function drawerOf(items: unknown[]): Drawer | undefined {
  if (items.length === 0 || items.length > MAX_SHOWN_TOGETHER) return undefined;
  return DRAWERS.find(([, kinds]) => items.every((item) => kinds.includes(kindOf(item)!)))?.[0];
}

export function canPlot(value: unknown): value is Plottable {
  return drawerOf(itemsIn(value)) !== undefined;
}

/** Each result's chart in panels of its own. */
function drawApart(draw: Drawer, items: never[], options: PlotOptions): Drawing {
  const drawings = items.map((item, index) =>
    draw([item], { ...options, labels: options.labels?.slice(index, index + 1) }),
  );
  const drafts = drawings.map(({ view }) => (view.type === 'draft' ? view.panels : []));
  const names = labelsOf(
    drafts.map(([panel]) => panel.layers[0]?.label ?? ''),
    options,
  );
  const panels = drafts.flatMap((own, index) =>
    own.map((panel) => ({
      ...panel,
      title: own.length > 1 && panel.title ? `${names[index]}: ${panel.title}` : (panel.title ?? names[index]),
    })),
  );
  return chartOf(
    drawings.map(({ description }) => description).join(' '),
    panels,
    drawings.flatMap(({ notes = [] }) => notes),
  );
}

/** The figure of a result. Several curves are laid over each other, and several matrices stand side by side. */
export function plot(data: Plottable, options: PlotOptions = {}): Figure {
  const settings: PlotOptions = readOptions('plot', options, PLOT_RULES);
  const items = itemsIn(data) as never[];
  const draw = drawerOf(items);
  if (!draw) {
    const given = items.slice(0, MAX_SHOWN_TOGETHER + 1).map((item) => kindOf(item) ?? describe(item));
    const advice =
      items.length > 1 && items.length <= MAX_SHOWN_TOGETHER && items.every(canPlot)
        ? ' To set them side by side, plot each and then plot the list of figures.'
        : items.some(kindOf)
          ? ''
          : ' For your own numbers, use chart.';
    throw new TypeError(
      `plot: expected 1 to ${MAX_SHOWN_TOGETHER} results that have figures with the same axes, got ${given.join(', ') || 'none'}.${advice}`,
    );
  }
  if (settings.labels && settings.labels.length !== items.length) {
    throw new RangeError(`plot: expected ${items.length} labels, one for each result, got ${settings.labels.length}.`);
  }
  // The names of a record say more than the results' own, except for `net.kernels(x)`.
  if (isRecord(data) && draw !== drawMatrices && draw !== drawGroup) settings.labels ??= Object.keys(data);
  const together = draw(items, settings);
  const isApart = settings.layout === 'sideBySide' && together.view.type === 'draft' && items.length > 1;
  const warnings = items.flatMap((item: Partial<Result>) => item.warnings ?? []);
  return figureOf(isApart ? drawApart(draw, items, settings) : together, settings, warnings);
}
