import { is } from '@bochner/numerics';
import type { PsdOptions } from '@bochner/spectral';
import { COLOUR_PATTERN, HEIGHTS, type Range, type Style, WIDTHS } from '../figure.js';

/** What every figure takes. */
export interface FigureOptions extends Style {
  /** The heading. Default: the result's own, if it has one. */
  title?: string;
  /** The text alternative. */
  description?: string;
  /** The y axis. The default is 'dB' for a spectrum. 'log' and 'dB' stand for each other. */
  yScale?: 'dB' | 'log' | 'linear';
  /** The x axis. */
  xScale?: 'log' | 'linear';
  /** Whether curves share a panel, or each has its own on shared scales. */
  layout?: 'overlay' | 'sideBySide';
}

/** `frequency` or `period` crops a spectrum, and `level` and `band` are as in a posterior's `psd`. */
export interface PlotOptions extends FigureOptions, Omit<PsdOptions, 'points'> {
  /** What the legend or the panels call each result. */
  labels?: readonly string[];
  /** Whether a posterior shows some of its draws. Default false. */
  draws?: boolean;
  /** Whether a posterior's peaks are marked. Default true. */
  peaks?: boolean;
  /** Whether the periodogram lies beneath a posterior. Default true. */
  periodogram?: boolean;
  /** The order of a kernel matrix's examples. Default 'label' if they have labels, and else 'given'. */
  order?: 'label' | 'cluster' | 'given';
  /** Whether two kernel matrices are followed by the first less the second. Default false. */
  difference?: boolean;
  /** Whether kernel matrices are followed by their eigenvalues. Default: true for a single matrix. */
  eigenvalues?: boolean;
  /** The height, width and channels of the picture in each example. Default: found from the examples. */
  imageShape?: readonly number[];
  /** Which figure of `compareWidths`. Default 'kernels'. */
  show?: 'kernels' | 'widths' | 'distance' | 'losses' | 'convergence';
  /** False leaves out what only the widget's controls need, for a smaller and quicker figure. Default true. */
  controls?: boolean;
}

const isRange = is.satisfying<readonly [number, number]>(
  'a pair [low, high] with low < high',
  (pair) => Array.isArray(pair) && pair.length === 2 && pair.every(Number.isFinite) && pair[0] < pair[1],
);

export const STYLE_RULES = {
  xLabel: is.text,
  yLabel: is.text,
  xRange: isRange,
  yRange: isRange,
  width: is.integer(...WIDTHS),
  height: is.integer(...HEIGHTS),
  colors: is.listOf(
    is.satisfying<string>(
      "a colour such as 'teal' or '#0072b2'",
      (colour) => typeof colour === 'string' && COLOUR_PATTERN.test(colour),
    ),
  ),
  legend: is.boolean,
};

export const FIGURE_RULES = {
  title: is.text,
  description: is.text,
  ...STYLE_RULES,
  yScale: is.oneOf(['dB', 'log', 'linear']),
  xScale: is.oneOf(['log', 'linear']),
  layout: is.oneOf(['overlay', 'sideBySide']),
};

export const PLOT_RULES = {
  ...FIGURE_RULES,
  labels: is.listOf(is.text),
  frequency: is.interval,
  period: is.interval,
  level: is.probability,
  band: is.oneOf(['pointwise', 'simultaneous']),
  draws: is.boolean,
  peaks: is.boolean,
  periodogram: is.boolean,
  order: is.oneOf(['label', 'cluster', 'given']),
  difference: is.boolean,
  eigenvalues: is.boolean,
  imageShape: is.listOf(is.integer(1)),
  show: is.oneOf(['kernels', 'widths', 'distance', 'losses', 'convergence']),
  controls: is.boolean,
};

/** The frequencies to show: those asked for as such or as periods, or else the range of their axis. */
export function frequencyRangeOf({ frequency, period }: PlotOptions, axis?: Range): Range | undefined {
  if (frequency && period) throw new RangeError('plot: give a frequency range or a period range, not both.');
  return period ? [1 / period[1], 1 / period[0]] : (frequency ?? (axis && [Math.max(0, axis[0]), axis[1]]));
}

/** The name of each result: the user's, or else its own, with a number where two are the same. */
export function labelsOf(own: readonly string[], { labels }: PlotOptions): readonly string[] {
  return (labels ?? own).map((name, index, all) =>
    all.indexOf(name) === all.lastIndexOf(name) ? name : `${name} ${index + 1}`,
  );
}
