import { tabulate } from '@bochner/numerics';
import type { ChartLayer, ChartPanel, Drawing } from '../figure.js';
import { type Curve, storedCurve } from './reduce.js';

/** Collects the layers of a chart, and the notes on any that had to be reduced. */
export class ChartMaker {
  readonly notes: string[] = [];

  layer(mark: ChartLayer['mark'], label: string, curve: Curve): ChartLayer {
    return { mark, label, ...storedCurve(label, curve, this.notes) };
  }

  drawing(description: string, panels: ChartPanel[]): Drawing {
    return { title: '', description, notes: this.notes, view: { type: 'chart', panels } };
  }
}

/** first, first + 1, … */
export function counting(length: number, first = 0): Float64Array {
  return tabulate(length, (index) => first + index);
}

/** How far the marks of one of several results move sideways, so that they do not hide each other. */
export function dodge(index: number, count: number): number {
  return (0.6 * (index - (count - 1) / 2)) / count;
}
