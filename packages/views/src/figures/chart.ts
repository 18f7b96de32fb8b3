import { tabulate } from '@bochner/numerics';
import type { ChartLayer, ChartMark, ChartPanel, ChartView } from '../figure.js';
import { pack, packPositions } from '../values.js';
import type { Drawing } from './finish.js';
import type { FigureOptions } from './options.js';
import { keptIndices, pick, pointsForEach, type Reductions, thinnedIndices } from './reduce.js';

/** A chart with all its points, before it is made small enough to store. */
export type DraftLayer = ChartLayer<Float64Array>;
export type DraftPanel = ChartPanel<Float64Array>;

const SCATTERED: ChartMark[] = ['points', 'cloud', 'path'];
const MOST_FULL_POINTS = 200;

export function layer(
  mark: ChartMark,
  label: string,
  { x, y, lower, upper, tone }: Omit<DraftLayer, 'mark' | 'label'>,
): DraftLayer {
  return { mark, label, tone, x, y, lower, upper };
}

export function chartOf(description: string, panels: DraftPanel[], notes: string[] = []): Drawing {
  return { title: '', description, notes, view: { type: 'draft', panels } };
}

/** first, first + 1, … */
export function counting(length: number, first = 0): Float64Array {
  return tabulate(length, (index) => first + index);
}

/** How far the marks of one of several results move sideways, so that they do not hide each other. */
export function dodge(index: number, count: number): number {
  return (0.7 * (index - (count - 1) / 2)) / count;
}

/** The part of a curve within the range, and a point beyond each end. */
function cropped(draft: DraftLayer, { xRange }: FigureOptions): DraftLayer {
  if (!xRange || SCATTERED.includes(draft.mark)) return draft;
  const first = Math.max(
    0,
    draft.x.findLastIndex((x) => x <= xRange[0]),
  );
  const end = draft.x.findIndex((x) => x >= xRange[1]) + 1 || undefined;
  const [x, y, lower, upper] = [draft.x, draft.y, draft.lower, draft.upper].map((all) => all?.subarray(first, end));
  return { ...draft, x: x!, y: y!, lower, upper };
}

function storeLayer(draft: DraftLayer, most: number, xLog: boolean, reductions: Reductions): ChartLayer {
  const { mark, label, x, y, lower, upper } = draft;
  const isScattered = SCATTERED.includes(mark);
  const kept = isScattered ? thinnedIndices(x, y, most) : keptIndices(y, most, xLog ? x : undefined);
  reductions.add(label, y.length, kept.length);
  return {
    ...draft,
    mark: mark === 'points' && kept.length > MOST_FULL_POINTS ? 'cloud' : mark,
    x: (isScattered ? pack : packPositions)(pick(x, kept)),
    y: pack(pick(y, kept)),
    lower: lower && pack(pick(lower, kept)),
    upper: upper && pack(pick(upper, kept)),
  };
}

export function storeChart(panels: DraftPanel[], options: FigureOptions, reductions: Reductions): ChartView {
  const most = pointsForEach(panels.flatMap(({ layers }) => layers.map(({ x }) => x.length)));
  return {
    type: 'chart',
    panels: panels.map((panel) => {
      const xLog = options.xScale ? options.xScale === 'log' : panel.xLog;
      return {
        ...panel,
        xLog,
        yLog: options.yScale ? options.yScale !== 'linear' : panel.yLog,
        layers: panel.layers.map((draft) => storeLayer(cropped(draft, options), most, xLog ?? false, reductions)),
      };
    }),
  };
}
