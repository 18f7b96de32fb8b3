// A spectrum with zeros needs a long autoregression whose coefficients are tied together. These candidates are
// short autoregressions of the series filtered by 1/θ(B), with that filter cut off so that they use the same rows.
// Given θ they are conjugate, and θ is integrated out by adaptive importance sampling.
import { block, cholesky, dot, type Random, tabulate } from '@bochner/numerics';
import { fromPartials, impulseResponse } from '../arma/levinson.js';
import { type Candidate, logWeight, toShares } from './average.js';
import { fitByGram, fitInPlace } from './conjugate.js';
import { filteredGram, MAX_AR_ORDER, MAX_FILTER_LENGTH } from './filtered-gram.js';
import type { LagRegression } from './lags.js';

const MA_ORDERS = [1, 2];
const SMALLEST_ORDER = 12;
const BATCH = 40;
const MAX_BATCHES = 24;
const ENOUGH_SAMPLES = 100;
const HOPELESS = 12;

function candidateAt(partials: Float64Array, first: LagRegression, precision: number): Candidate {
  const maxOrder = first.order;
  const order = Math.min(MAX_AR_ORDER, maxOrder >> 2);
  const filter = impulseResponse(
    fromPartials(partials),
    new Float64Array(0),
    Math.min(MAX_FILTER_LENGTH, maxOrder - order + 1),
  );
  const prior = { precision: new Float64Array(order).fill(precision), alpha: 0, beta: 0 };
  // The first fit is needed three times. Later ones come with each filling of the gaps, and are too many to keep.
  const kept = fitByGram({ gram: filteredGram(first.gram, filter, order), rows: first.rows }, prior);
  return {
    logPrior: -Math.log(order + 1),
    fit: (regression) =>
      regression === first ? kept : fitInPlace(filteredGram(regression.gram, filter, order), regression.rows, prior),
    structure: 'zeros',
    expand(coefficients) {
      for (let lag = filter.length + order - 1; lag > 0; lag--) {
        let total = lag < filter.length ? -filter[lag] : 0;
        for (let k = Math.max(1, lag - filter.length + 1); k <= Math.min(order, lag); k++)
          total += coefficients[k - 1] * filter[lag - k];
        coefficients[lag - 1] = total;
      }
    },
  };
}

interface Proposal {
  draw(source: Random): Float64Array;
  /** Relative to the uniform prior on the partial autocorrelations. */
  density(point: Float64Array): number;
}

function uniformProposal(size: number): Proposal {
  return { draw: (source) => tabulate(size, () => 2 * source.uniform() - 1), density: () => 1 };
}

function normalProposal(points: Float64Array[], weights: Float64Array): Proposal {
  const size = points[0].length;
  const centre = tabulate(size, (i) => points.reduce((total, point, n) => total + weights[n] * point[i], 0));
  const covariance = (i: number, j: number): number =>
    points.reduce((total, point, n) => total + weights[n] * (point[i] - centre[i]) * (point[j] - centre[j]), 0);
  const factor = block(
    size,
    size,
    tabulate(
      size * size,
      (entry) => 2 * covariance(Math.floor(entry / size), entry % size) + (entry % (size + 1) === 0 ? 1e-12 : 0),
    ),
  );
  cholesky(factor);
  const white = new Float64Array(size);
  return {
    draw(source) {
      const point = centre.slice();
      for (let j = 0; j < size; j++) {
        const z = source.normal();
        for (let i = j; i < size; i++) point[i] += z * factor.data[i * size + j];
      }
      return point;
    },
    density(point) {
      let scale = 1;
      let squares = 0;
      for (let i = 0; i < size; i++) {
        let rest = point[i] - centre[i];
        for (let j = 0; j < i; j++) rest -= factor.data[i * size + j] * white[j];
        white[i] = rest / factor.data[i * size + i];
        scale *= Math.sqrt(2 / Math.PI) / factor.data[i * size + i];
        squares += white[i] * white[i];
      }
      return scale * Math.exp(-squares / 2);
    },
  };
}

/** A value of θ that has been tried. `coverage` is how densely all the batches so far sampled there. */
interface Node {
  point: Float64Array;
  candidate: Candidate;
  logLikelihood: number;
  coverage: number;
}

function weightsOf(nodes: Node[], temper: number): { weights: Float64Array; effective: number; logTotal: number } {
  const weights = new Float64Array(nodes.length);
  for (let n = 0; n < nodes.length; n++) weights[n] = temper * nodes[n].logLikelihood - Math.log(nodes[n].coverage);
  const logTotal = toShares([weights]);
  return { weights, effective: 1 / dot(weights, weights), logTotal };
}

function integrate(size: number, regression: LagRegression, rival: Rival, source: Random): Node[] {
  const proposals = [uniformProposal(size)];
  const nodes: Node[] = [];
  for (;;) {
    const proposal = proposals[proposals.length - 1];
    for (const node of nodes) node.coverage += BATCH * proposal.density(node.point);
    for (let n = 0; n < BATCH; n++) {
      const point = proposal.draw(source);
      if (point.some((partial) => Math.abs(partial) >= 1)) continue;
      const candidate = candidateAt(point, regression, rival.precision);
      const logLikelihood = logWeight(candidate, regression);
      if (Number.isFinite(logLikelihood))
        nodes.push({
          point,
          candidate,
          logLikelihood,
          coverage: proposals.reduce((total, each) => total + BATCH * each.density(point), 0),
        });
    }
    const { effective, logTotal } = weightsOf(nodes, 1);
    const isHopeless = effective > ENOUGH_SAMPLES / 20 && logTotal < rival.logEvidence - HOPELESS;
    if (nodes.length < BATCH / 2 || isHopeless) return [];
    if (effective > ENOUGH_SAMPLES || proposals.length === MAX_BATCHES) return nodes;
    // While few nodes carry the weight, a flattened likelihood shows where to look next.
    let temper = 1;
    while (weightsOf(nodes, temper).effective < 4 * size && temper > 1e-12) temper /= 2;
    proposals.push(
      normalProposal(
        nodes.map(({ point }) => point),
        weightsOf(nodes, temper).weights,
      ),
    );
  }
}

/** The plain autoregressions' evidence and noise variance, and the prior precision that suits their largest coefficient. */
export interface Rival {
  logEvidence: number;
  noise: number;
  precision: number;
}

/** Candidates that together have as much prior probability as the plain autoregressions. */
export function candidatesWithZeros(regression: LagRegression, rival: Rival, source: Random): Candidate[] {
  if (regression.order < SMALLEST_ORDER) return [];
  const share = ({ candidate, coverage }: Pick<Node, 'candidate' | 'coverage'>, weight: number): Candidate => ({
    ...candidate,
    logPrior: candidate.logPrior + Math.log(weight / coverage),
  });
  // Without θ = 0 among them, these would beat a true short autoregression just by their better prior for it.
  const withoutZeros = share(
    { candidate: candidateAt(new Float64Array(0), regression, rival.precision), coverage: 1 },
    0.5,
  );
  return [
    withoutZeros,
    ...MA_ORDERS.flatMap((size) =>
      integrate(size, regression, rival, source).map((node) => share(node, 0.5 / MA_ORDERS.length)),
    ),
  ];
}
