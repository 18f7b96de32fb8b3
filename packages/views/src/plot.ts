import { describe, readOptions, type Result } from '@bochner/numerics';
import type { Figure } from './figure.js';
import { chartOf } from './figures/chart.js';
import { type Drawer, type Drawing, figureOf } from './figures/finish.js';
import * as drawers from './figures/index.js';
import { labelsOf, PLOT_RULES, type PlotOptions } from './figures/options.js';
import { isRecord } from './records.js';

/** One result, several, or a record of them such as `net.kernels(x)`. Figures are set side by side. */
export type Plottable = Result | readonly Result[] | { readonly [name: string]: Result };

const MAX_SHOWN_TOGETHER = 8;

function kindOf(value: unknown): string | undefined {
  const result = value as Partial<Result> | undefined;
  return result?.version ? result.kind : undefined;
}

function hasNamedResults(value: unknown): value is object {
  return isRecord(value) && !('kind' in value);
}

function itemsIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : hasNamedResults(value) ? Object.values(value) : [value];
}

export function isFigure(value: unknown): value is Figure {
  return (value as Partial<Figure> | undefined)?.kind === 'figure' && 'view' in (value as object);
}

function drawerOf(items: unknown[]): Drawer | undefined {
  if (items.length === 0 || items.length > MAX_SHOWN_TOGETHER) return undefined;
  const given = Array.from(items, kindOf) as string[];
  return Object.values<Drawer>(drawers).find(
    ({ kinds, companions = [] }) =>
      given.some((kind) => kinds.includes(kind)) && given.every((kind) => [...kinds, ...companions].includes(kind)),
  );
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

/**
 * The figure of a result, or of up to eight. Curves are laid over each other, and matrices and figures stand side by
 * side. A large result is reduced, keeping its extremes, and the figure says so: crop it to see a part in full.
 */
export function plot(data: Plottable, options: PlotOptions = {}): Figure {
  const settings: PlotOptions = readOptions('plot', options, PLOT_RULES);
  const items = itemsIn(data) as never[];
  const draw = drawerOf(items);
  if (!draw) {
    const given = items.some(kindOf)
      ? items.slice(0, MAX_SHOWN_TOGETHER + 1).map((item) => kindOf(item) ?? describe(item))
      : [describe(data)];
    const advice =
      items.length > 1 && items.length <= MAX_SHOWN_TOGETHER && items.every(canPlot)
        ? ' To set them side by side, plot each and then plot the list of figures.'
        : items.some(kindOf)
          ? ''
          : ' For your own numbers, use chart.';
    throw new TypeError(
      `plot: expected 1 to ${MAX_SHOWN_TOGETHER} results that have figures with the same axes, got ${given.join(', ')}.${advice}`,
    );
  }
  if (settings.labels && settings.labels.length !== items.length) {
    throw new RangeError(`plot: expected ${items.length} labels, one for each result, got ${settings.labels.length}.`);
  }
  // The names of a record say more than the results' own, except for `net.kernels(x)`.
  if (hasNamedResults(data) && draw !== drawers.drawMatrices && draw !== drawers.drawGroup)
    settings.labels ??= Object.keys(data);
  const together = draw(items, settings);
  const isApart = settings.layout === 'sideBySide' && together.view.type === 'draft' && items.length > 1;
  const warnings = items.flatMap((item: Partial<Result>) => item.warnings ?? []);
  return figureOf(isApart ? drawApart(draw, items, settings) : together, settings, warnings);
}
