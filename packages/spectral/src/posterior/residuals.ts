import { is, random, readOptions, spreadOver } from '@bochner/numerics';
import { movingAverage } from '../arma/moving-average.js';
import { defaultLags } from '../classical/autoregression.js';
import { acf, type Correlation } from '../classical/correlation.js';
import type { Fitted } from './fitted.js';
import { autoregressionOf, samplerOf, sourceRules } from './predictive.js';

/** The autocorrelation of the residuals, with a test that they are white. */
export interface ResidualCheck extends Correlation {
  /** Below 0.01, the model has left structure behind. */
  pValue: number;
}

const DRAWS = 21;
const SUSPECT = 0.01;

/** The prediction errors after the first samples. A predictor longer than half the series starts on a past of zeros. */
function residualsOf(x: Float64Array, coefficients: Float64Array, into: Float64Array): Float64Array {
  const lacking = coefficients.length - (x.length >> 1);
  if (lacking <= 0) return movingAverage(x, coefficients, -1, into);
  return movingAverage(Float64Array.of(...new Float64Array(lacking), ...x), coefficients, -1, into);
}

/** At a draw from the posterior, unlike at an estimate, the Ljung-Box statistic loses no degrees of freedom. */
export function checkResidualsOf(
  fitted: Fitted,
  options: { lags?: number; series?: number; seed?: number },
): ResidualCheck {
  const { lags, series, seed } = readOptions('checkResiduals', options, {
    ...sourceRules(fitted),
    lags: is.integer(1),
  });
  const sampler = samplerOf(fitted.sources[series]);
  const x = sampler.completed;
  if (lags !== undefined && 2 * lags >= x.length)
    throw new RangeError(`checkResiduals: lags must be below half of the ${x.length} samples, got ${lags}.`);
  const work = new Float64Array(x.length);
  const generator = random(seed);
  const checks = Array.from(spreadOver(fitted.draws.variance.length, DRAWS), (draw) => {
    const { coefficients, variance } = autoregressionOf(fitted.draws, draw);
    sampler.draw(coefficients, variance, generator);
    const residuals = residualsOf(x, coefficients, work);
    const { ljungBox, ...rest } = acf(residuals, { lags: lags ?? Math.min(defaultLags(x.length), x.length >> 2) });
    return { ...rest, pValue: ljungBox.pValue[ljungBox.pValue.length - 1] };
  });
  const { kind, version, values, bound, pValue } = checks.sort((a, b) => a.pValue - b.pValue)[checks.length >> 1];
  const warnings =
    pValue < SUSPECT
      ? [
          `The residuals are not white (p = ${pValue.toPrecision(2)}). Raise the order, or look for a trend or a change in the series.`,
        ]
      : [];
  return { kind, version, warnings, title: 'Residual autocorrelation', values, bound, pValue };
}
