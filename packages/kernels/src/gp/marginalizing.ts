// Integrating hyperparameters out by importance sampling around their mode. The result is a mixture of Gaussian processes.
import { dot, extent, laplaceFactor, random, rowOf, sum, tabulate, withProgress } from '@bochner/numerics';
import { condition } from './conditioning.js';
import type { Training } from './solver.js';
import { logPosterior, logPrior, logsAt, type GpPriors } from './fitting.js';
import { hyperparametersOf, type Model, withLogs } from './hyperparameters.js';

const PROPOSALS = 200;
const MEMBERS = 24;
const DEGREES = 6;
const FEW_EFFECTIVE = 20;

export interface Mixture {
  members: { model: Model; share: number }[];
  warnings: string[];
}

/** `mode` is the most probable model, and the hyperparameters at `places` all have priors. */
export function marginalize(mode: Model, data: Training, places: number[], priors: GpPriors, seed: number): Mixture {
  const centre = logsAt(mode, places);
  const factor = laplaceFactor(logPosterior(mode, data, places, priors), centre, 0.03);
  const own = places.map((place) => priors[hyperparametersOf(mode)[place].name]!);
  const source = random(seed);
  const proposals = withProgress('Marginalising', (report) =>
    Array.from({ length: PROPOSALS }, (_, index) => {
      report(index / PROPOSALS);
      // Student's t has heavier tails than the posterior, which keeps the weights bounded.
      const stretch = Math.sqrt(DEGREES / (2 * source.gamma(DEGREES / 2)));
      const z = source.normals(places.length).map((value) => stretch * value);
      const logs = centre.map((value, row) => value + dot(rowOf(factor, row), z));
      const model = withLogs(mode, places, logs);
      const logProposal = (-(DEGREES + places.length) / 2) * Math.log1p(dot(z, z) / DEGREES);
      return {
        model,
        logWeight:
          condition(model, data).logEvidence + sum(logs.map((log, k) => logPrior(own[k], log)[0])) - logProposal,
      };
    }),
  );
  const [, best] = extent(proposals.map(({ logWeight }) => logWeight));
  const weights = tabulate(PROPOSALS, (index) => Math.exp(proposals[index].logWeight - best));
  const total = sum(weights);
  const effective = total ** 2 / dot(weights, weights);
  let reached = 0.5;
  const members = proposals.flatMap(({ model }, index) => {
    const copies = -Math.floor(reached) + Math.floor((reached += (MEMBERS * weights[index]) / total));
    return copies > 0 ? [{ model, share: copies / MEMBERS }] : [];
  });
  return {
    members,
    warnings:
      effective < FEW_EFFECTIVE
        ? [`The hyperparameters' posterior is covered by only ${Math.round(effective)} effective samples.`]
        : [],
  };
}
