import { argmax, extent, type Random, sum } from '@bochner/numerics';
import { type Average, type Candidate, logWeight, weigh, withoutNegligible } from './average.js';
import { jointMode } from './closed-form.js';
import { type ConjugatePrior, fitByGram, fitStably } from './conjugate.js';
import type { Family } from './gibbs.js';
import type { LagRegression } from './lags.js';
import type { Observations } from './observations.js';
import { defaultPriors } from './priors.js';
import { candidatesWithTones, suspectedTones, unresolvedPair } from './tones.js';
import { candidatesWithZeros, type Rival } from './zeros.js';

const MAX_ORDER = 500;

function plainAverage(regression: LagRegression, order?: number): Average {
  const priors = defaultPriors(regression.order);
  const logPrior = -Math.log(priors.length * (order ? 1 : regression.order + 1));
  return weigh(
    priors.map((prior): Candidate => ({ fit: (rows) => fitByGram(rows, prior), logPrior, order })),
    regression,
  );
}

function rivalOf({ regression, candidates, probabilities }: Average): Rival {
  const shares = Float64Array.from(probabilities, sum);
  const best = argmax(shares);
  const { coefficients, variance } = jointMode(candidates[best].fit(regression)!);
  return {
    logEvidence: logWeight(candidates[best], regression) - Math.log(shares[best]),
    noise: variance,
    precision: variance / Math.max(0.5, extent(coefficients.map((value) => value * value))[1]),
  };
}

function fullAverage(regression: LagRegression, tones: number[], source: Random): Average {
  const plain = plainAverage(regression);
  const rival = rivalOf(plain);
  const others = [
    ...candidatesWithZeros(regression, rival, source),
    ...candidatesWithTones(tones, regression, rival.noise),
  ];
  return others.length === 0 ? plain : weigh([...withoutNegligible(plain).candidates, ...others], regression);
}

/** Every order and default prior, and the candidates with zeros and with tones. The cap on the order doubles up to a limit. */
export function defaultFamily({ stretches, samples: { used } }: Observations): Family {
  const limit = stretches.reduce(
    (least, { length }) => Math.min(least, length >> 1),
    Math.min(MAX_ORDER, Math.floor(used / 5)),
  );
  const caps = [Math.min(limit, Math.floor(10 * Math.log10(used)))];
  while (caps.at(-1)! < limit) caps.push(Math.min(limit, 2 * caps.at(-1)!));
  return {
    caps,
    average: (regression, source) => fullAverage(regression, [], source),
    withTones({ stretches: [values] }) {
      const tones = suspectedTones(values);
      return tones.length > 0
        ? {
            caps: [limit],
            unresolved: unresolvedPair(tones, values.length, limit),
            average: (regression, source) => fullAverage(regression, tones, source),
          }
        : undefined;
    },
  };
}

export function fixedOrderFamily(order: number): Family {
  return { caps: [order], average: (regression) => plainAverage(regression, order) };
}

export function singleModelFamily(order: number, prior: ConjugatePrior): Family {
  const candidate: Candidate = { fit: (regression) => fitStably(regression, prior), logPrior: 0, order };
  const probabilities = [new Float64Array(order + 1).fill(1, order)];
  return { caps: [order], average: (regression) => ({ regression, candidates: [candidate], probabilities }) };
}
