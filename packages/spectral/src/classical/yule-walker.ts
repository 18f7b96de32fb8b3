import { is, laggedProducts, readOptions } from '@bochner/numerics';
import { fromPartials, solveYuleWalker } from '../arma/levinson.js';
import { type ArmaModel, centred, fittedAr } from '../arma/model.js';
import type { SeriesInput } from '../series.js';
import { AR_RULES, type ArOptions, toArSeries } from './autoregression.js';

export function sampleAutocovariance(x: Float64Array, lags: number, adjusted: boolean): Float64Array {
  return laggedProducts(x, lags).map((total, lag) => total / (x.length - (adjusted ? lag : 0)));
}

/** The autoregression that has the series' own autocovariances. `adjusted` divides those by n − lag, not n, and may be unstable. */
export function yuleWalker(data: SeriesInput, options: ArOptions & { adjusted?: boolean }): ArmaModel {
  const { order, fs, demean, adjusted } = readOptions('yuleWalker', options, {
    ...AR_RULES,
    adjusted: is.boolean.or(false),
  });
  const source = toArSeries('yuleWalker', data, fs, order + 1);
  const { x, mean } = centred(source, demean);
  const { partials, variance } = solveYuleWalker(sampleAutocovariance(x, order, adjusted));
  if (!(variance > 0))
    throw new RangeError(
      `yuleWalker: these autocovariances fit no process of order ${order}. Lower the order, or leave adjusted out.`,
    );
  return fittedAr(source, 'Yule-Walker', { coefficients: fromPartials(partials), variance, mean });
}
