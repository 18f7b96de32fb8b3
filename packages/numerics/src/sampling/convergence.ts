// The diagnostics of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), computed as ArviZ does.
import { dot, mean, tabulate } from '../arrays/vectors.js';
import { block, type Block, rowOf } from '../linalg/block.js';
import { argsort } from '../statistics/argsort.js';
import { laggedProducts } from '../statistics/lagged-products.js';
import { normalQuantile } from '../special.js';
import { quantiles } from '../statistics/quantiles.js';

/** R-hat, the effective sample sizes and the Monte Carlo standard errors of one parameter, as ArviZ defines them. */
export interface Convergence {
  /** Rank-normalised: the larger of the bulk's and the tails'. */
  rhat: number;
  rhatSplit: number;
  essBulk: number;
  essTail: number;
  essMean: number;
  mcseMean: number;
  mcseSd: number;
}

function splitInHalves(chains: Block): Block {
  const half = chains.columns >> 1;
  const halves = block(2 * chains.rows, half, new Float64Array(2 * chains.rows * half));
  for (let row = 0; row < halves.rows; row++) {
    const start = row % 2 === 0 ? 0 : chains.columns - half;
    rowOf(halves, row).set(rowOf(chains, row >> 1).subarray(start, start + half));
  }
  return halves;
}

function shifted(values: Float64Array, by: number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = values[i] - by;
  return result;
}

function squared(values: Float64Array): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] *= values[i];
  return values;
}

function distances(values: Float64Array, from: number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = Math.abs(values[i] - from);
  return result;
}

function indicators(values: Float64Array, limit: number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) if (values[i] <= limit) result[i] = 1;
  return result;
}

/** The chains less their own means, and the two variances that R-hat and ESS compare. */
function moments(values: Float64Array, count: number): { centred: Float64Array[]; within: number; pooled: number } {
  const length = values.length / count;
  const chains = Array.from({ length: count }, (_, row) => values.subarray(row * length, (row + 1) * length));
  const means = Float64Array.from(chains, mean);
  const centred = chains.map((chain, row) => shifted(chain, means[row]));
  const within = mean(Float64Array.from(centred, (chain) => dot(chain, chain))) / (length - 1);
  const spread = shifted(means, mean(means));
  return { centred, within, pooled: (within * (length - 1)) / length + dot(spread, spread) / (count - 1) };
}

function rhatOf({ within, pooled }: ReturnType<typeof moments>): number {
  return pooled === 0 ? 1 : Math.sqrt(pooled / within);
}

/** By Geyer's initial monotone sequence. */
function essOf({ centred, within, pooled }: ReturnType<typeof moments>): number {
  const { length } = centred[0];
  const total = centred.length * length;
  if (pooled === 0) return total;
  let products: Float64Array[] = [];
  function correlation(lag: number): number {
    if (!(lag < products[0]?.length))
      products = centred.map((chain) => laggedProducts(chain, Math.min(length, 8 * lag + 7)));
    return 1 - (within - products.reduce((sum, own) => sum + own[lag], 0) / total) / pooled;
  }
  let time = -1;
  let [even, odd, ceiling] = [1, correlation(1), Infinity];
  for (let lag = 2; lag < length - 2 && even + odd > 0; lag += 2) {
    time += 2 * (ceiling = Math.min(ceiling, even + odd));
    [even, odd] = [correlation(lag), correlation(lag + 1)];
  }
  if (even > 0 || even + odd >= 0) time += even;
  return total / Math.max(time, 1 / Math.log10(total));
}

let knownScores: Float64Array = new Float64Array(0);

/** Replaces values by the normal quantiles of their ranks. Equal values share their mean rank. */
function normalScores(values: Float64Array): Float64Array {
  const { length } = values;
  if (knownScores.length !== 2 * length)
    knownScores = tabulate(2 * length, (twice) => normalQuantile((twice / 2 + 5 / 8) / (length + 1 / 4)));
  const order = argsort(values);
  const scores = new Float64Array(length);
  for (let first = 0, end = 1; first < length; first = end++) {
    while (end < length && values[order[end]] === values[order[first]]) end++;
    for (let place = first; place < end; place++) scores[order[place]] = knownScores[first + end - 1];
  }
  return scores;
}

/** How well the chains of one parameter, one a row, have mixed. */
export function convergence(chains: Block): Convergence {
  const { data: values, rows } = splitInHalves(chains);
  const all = chains.data;
  const centre = mean(all);
  const squares = squared(shifted(all, centre));
  const variance = mean(squares);
  const [median] = quantiles(values, [0.5]);
  const [plain, ranked] = [moments(values, rows), moments(normalScores(values), rows)];
  const essMean = essOf(plain);
  const essOfSquares = essOf(moments(squared(shifted(values, centre)), rows));
  return {
    rhat: Math.max(rhatOf(ranked), rhatOf(moments(normalScores(distances(values, median)), rows))),
    rhatSplit: rhatOf(plain),
    essBulk: essOf(ranked),
    essTail: Math.min(...quantiles(all, [0.05, 0.95]).map((limit) => essOf(moments(indicators(values, limit), rows)))),
    essMean,
    mcseMean: Math.sqrt((variance * all.length) / (all.length - 1) / essMean),
    mcseSd: Math.sqrt((dot(squares, squares) / all.length - variance ** 2) / essOfSquares / variance / 4) || 0,
  };
}
