import { is, laggedProducts, mean, readOptions } from '@bochner/numerics';
import { fromPartials, solveYuleWalker } from '../arma/levinson.js';
import { type ArmaModel, fittedAr } from '../arma/model.js';
import type { SeriesInput } from '../series.js';
import { AR_RULES, type ArOptions, toArSeries } from './autoregression.js';

export function sampleAutocovariance(x: Float64Array, level: number, lags: number, adjusted = false): Float64Array {
  const sums = laggedProducts(x, lags, level);
  for (let lag = 0; lag <= lags; lag++) sums[lag] /= adjusted ? x.length - lag : x.length;
  return sums;
}

/** The autoregression that has the series' own autocovariances. `adjusted` divides those by n − lag, not n, and may be unstable. */
export function yuleWalker(data: SeriesInput, options: ArOptions & { adjusted?: boolean }): ArmaModel {
  const { order, fs, demean, adjusted } = readOptions('yuleWalker', options, {
    ...AR_RULES,
    adjusted: is.boolean.or(false),
  });
  const source = toArSeries('yuleWalker', data, fs, order + 1);
  const level = demean ? mean(source.values) : 0;
  const { partials, variance } = solveYuleWalker(sampleAutocovariance(source.values, level, order, adjusted));
  if (!(variance > 0))
    throw new RangeError(
      `yuleWalker: these autocovariances fit no process of order ${order}. Lower the order, or leave adjusted out.`,
    );
  return fittedAr(source, 'Yule-Walker', { coefficients: fromPartials(partials), variance, mean: level });
}
