import { Network } from '@bochner/kernels';
import { type ArrayInput, describe, is, readOptions, resultOf, toExamples, toVector } from '@bochner/numerics';
import { Series, type SeriesInput } from '@bochner/spectral';
import { packExactly } from '../values.js';
import { architectureOf } from './architecture.js';
import { checkShapes, checkSubject, requireAtMost } from './check.js';
import { compute } from './compute.js';
import { type Explorer, LIMITS, type SeriesSettings, type Subject } from './explorer.js';
import { givenData } from './names.js';

/** Where the controls start. */
export interface ExploreSeriesOptions {
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  /** The number of lags. Default: all orders, weighed by their evidence. */
  order?: number;
  /** As in `bayesianAr`, and with an `order`. Default: weighed by the evidence. */
  prior?: SeriesSettings['prior'];
  /** The time at which the stretch begins. Default: the first sample's. */
  from?: number;
  /** The time at which it ends. Default: the last sample's. */
  to?: number;
}

/** Where the controls of a network start. */
export interface ExploreNetworkOptions {
  /** Which kernel is shown and gives the posterior at first. Default 'ntk'. The flow always follows the NTK. */
  kernel?: 'ntk' | 'nngp';
  /** As in `gpRegression`. Default: fitted by the evidence at each setting. */
  noiseVariance?: number;
}

function explorerOf(subject: Subject, given: Record<string, unknown>, warnings: readonly string[] = []): Explorer {
  checkSubject(subject);
  const explorer = { ...resultOf('explorer', warnings), subject, ...compute(subject) };
  givenData.set(explorer, given);
  return explorer;
}

function exploreSeries(input: SeriesInput, options: ExploreSeriesOptions = {}): Explorer {
  const isSeries = input instanceof Series;
  const { fs, from, to, order, prior } = readOptions('explore', options, {
    ...(!isSeries && { fs: is.positive }),
    order: is.integer(1, LIMITS.order),
    prior: is.any<SeriesSettings['prior']>("an object or 'gridSearch'"),
    from: is.number,
    to: is.number,
  }) as ExploreSeriesOptions;
  if (prior && !order) throw new RangeError('explore: a prior needs an order. Give both, or neither.');
  const whole = isSeries ? input : new Series(toVector('explore: the series', input), { fs });
  if (whole.times) throw new RangeError('explore: the times of this series are uneven. Use lombScargle.');
  const { values, start, timeUnit, unit, name } = whole;
  requireAtMost('the number of samples is', values.length, LIMITS.samples, 'Pass a slice of the series.');
  const stretch = whole.slice({ from, to });
  const first = Math.round((stretch.start - start) * whole.fs);
  const subject: Subject = {
    type: 'series',
    values: packExactly(values, [values.length]),
    options: { fs: whole.fs, start, timeUnit, unit, name },
    names: {},
    settings: { first, last: first + stretch.values.length - 1, order, prior },
  };
  return explorerOf(subject, isSeries ? { series: input } : { values: input }, whole.warnings);
}

function exploreNetwork(network: Network, x: ArrayInput, y: ArrayInput, options: ExploreNetworkOptions = {}): Explorer {
  if (y === undefined)
    throw new TypeError(
      `explore: a network needs inputs and targets, as in explore(net, train) or explore(net, x, y), got ${describe(x)} alone.`,
    );
  const settings = readOptions('explore', options, {
    kernel: is.oneOf(['ntk', 'nngp']).or('ntk'),
    noiseVariance: is.nonNegative,
  });
  const { architecture, depth } = architectureOf(network);
  const [inputs, targets] = [toExamples('explore: x', x), toExamples('explore: y', y)];
  checkShapes(inputs.shape, targets.shape);
  const subject: Subject = {
    type: 'network',
    architecture,
    x: packExactly(inputs.data, inputs.shape),
    y: packExactly(targets.data, targets.shape),
    labels: inputs.labels && [...inputs.labels],
    names: {},
    settings: { depth, ...settings },
  };
  return explorerOf(subject, { x, y });
}

/**
 * The posterior spectrum of a series, with controls for the order, the prior and the stretch of data. As a cell's last
 * line it recomputes in the browser, with no kernel.
 */
export function explore(series: SeriesInput, options?: ExploreSeriesOptions): Explorer;
/**
 * The kernel, the posterior and the gradient flow of an infinitely wide network, with controls for the depth, the
 * activation, σ_w and σ_b. As a cell's last line it recomputes in the browser, with no kernel.
 */
export function explore(network: Network, x: ArrayInput, y: ArrayInput, options?: ExploreNetworkOptions): Explorer;
/** The same, for a data set or any `{ x, y }`. */
export function explore(
  network: Network,
  data: { x: ArrayInput; y: ArrayInput },
  options?: ExploreNetworkOptions,
): Explorer;
export function explore(subject: SeriesInput | Network, ...rest: unknown[]): Explorer {
  if (!(subject instanceof Network)) return exploreSeries(subject, ...(rest as []));
  const { x, y } = Object(rest[0]);
  return exploreNetwork(subject, ...((x === undefined ? rest : [x, y, rest[1]]) as [ArrayInput, ArrayInput]));
}
