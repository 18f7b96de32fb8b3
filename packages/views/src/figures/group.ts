import type { Figure, View } from '../figure.js';
import { sceneOf } from '../scenes/index.js';
import type { Drawing } from './finish.js';
import type { PlotOptions } from './options.js';

// Of the figures' data together, which leaves room for their picture in an output of 1 MB.
const MAX_BYTES = 600_000;

/** Only what is drawn at the start. */
function withoutExtras(view: View): View {
  if (view.type === 'group')
    return { ...view, figures: view.figures.map((figure) => ({ ...figure, view: withoutExtras(figure.view) })) };
  if (view.type === 'spectrum') {
    const curves = view.curves.map((curve) => ({
      ...curve,
      bands: curve.bands?.slice(0, 1),
      draws: view.showsDraws ? curve.draws : undefined,
      cells: undefined,
    }));
    return { ...view, edges: undefined, curves };
  }
  if (view.type !== 'kernel') return view;
  const { sets, panels, runs } = view;
  return {
    ...view,
    sets: sets.map((set) => ({ ...set, pictures: undefined })),
    panels: panels.map((panel) => ({ ...panel, eigenvectors: undefined })),
    runs: runs && { ...runs, times: runs.times.slice(-1), frames: runs.frames.map((frames) => frames.slice(-1)) },
  };
}

/** Figures of any kinds as the panels of one. */
export function drawGroup(parts: Figure[], { labels }: PlotOptions): Drawing {
  const figures = parts.map((figure, index) => ({ ...figure, title: labels?.[index] ?? figure.title }));
  const whole: View = { type: 'group', figures };
  // This refuses too many panels now, and not when they are drawn.
  sceneOf({ ...figures[0], view: whole });
  const size = JSON.stringify(whole).length;
  const view = size > MAX_BYTES ? withoutExtras(whole) : whole;
  const isLighter = view !== whole && JSON.stringify(view).length < size;
  return {
    title: '',
    description: figures.map(({ description }) => description).join(' '),
    notes: isLighter ? ['To stay small, these figures have fewer controls than each has alone.'] : [],
    view,
  };
}
drawGroup.kinds = ['figure'];
