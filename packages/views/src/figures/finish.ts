import type { Figure, Style, View } from '../figure.js';
import { type DraftPanel, storeChart } from './chart.js';
import { type FigureOptions, type PlotOptions, STYLE_RULES } from './options.js';
import { Reductions } from './reduce.js';

/** What a view of some results consists of. */
export interface Drawing {
  title: string;
  description: string;
  notes?: string[];
  view: View | { type: 'draft'; panels: DraftPanel[] };
}

/** Draws one or more results together. */
export interface Drawer {
  (results: never[], options: PlotOptions): Drawing;
  kinds: string[];
  /** Kinds that it draws only beside one of its own. */
  companions?: string[];
}

/** A drawing as a figure, with the options that apply to every kind. */
export function figureOf(drawing: Drawing, options: FigureOptions, warnings: readonly string[] = []): Figure {
  const reductions = new Reductions();
  const view = drawing.view.type === 'draft' ? storeChart(drawing.view.panels, options, reductions) : drawing.view;
  const style: Style = Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in STYLE_RULES && value !== undefined),
  );
  return {
    kind: 'figure',
    version: 1,
    title: options.title ?? drawing.title,
    description: options.description ?? drawing.description,
    warnings: [...new Set([...warnings, ...(drawing.notes ?? []), ...reductions.notes()])],
    style,
    view,
  };
}
