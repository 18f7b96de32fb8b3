import { is } from '@bochner/numerics';
import type { PsdOptions } from '@bochner/spectral';

/** `frequency` or `period` crops a spectrum, and `level` and `band` are as in a posterior's `psd`. */
export interface PlotOptions extends Omit<PsdOptions, 'points'> {
  title?: string;
  /** What the legend or the panels call each result. */
  labels?: readonly string[];
  /** The y axis of a spectrum (default 'dB') or of losses (default 'linear'). 'log' and 'dB' stand for each other. */
  scale?: 'dB' | 'log' | 'linear';
  /** Which figure of `compareWidths`. Default 'kernels'. */
  show?: 'kernels' | 'distance' | 'losses' | 'convergence';
  /** Whether a kernel matrix is sorted by its examples' labels, if they have any. Default true. */
  sortByLabel?: boolean;
}

export const PLOT_RULES = {
  title: is.text,
  labels: is.listOf(is.text),
  scale: is.oneOf(['dB', 'log', 'linear']),
  show: is.oneOf(['kernels', 'distance', 'losses', 'convergence']),
  frequency: is.interval,
  period: is.interval,
  level: is.probability,
  band: is.oneOf(['pointwise', 'simultaneous']),
  sortByLabel: is.boolean,
};

export function isLogarithmic({ scale = 'linear' }: PlotOptions): boolean {
  return scale !== 'linear';
}

/** The name of each result: the user's, or else its own with a number where two are the same. */
export function labelsOf(own: readonly string[], { labels }: PlotOptions): readonly string[] {
  return (
    labels ?? own.map((name, index) => (own.indexOf(name) === own.lastIndexOf(name) ? name : `${name} ${index + 1}`))
  );
}
