import { KernelMatrix, type Network } from '@bochner/kernels';
import {
  addScaled,
  allocate,
  type ArrayInput,
  is,
  random,
  readOptions,
  toExamples,
  withProgress,
} from '@bochner/numerics';
import { empiricalNngp, empiricalNtk } from './empirical-kernels.js';
import { initialize, requireNetwork } from './initialize.js';

/** The options of `monteCarloKernels`. */
export interface MonteCarloOptions {
  /** A second set of examples, for the columns. */
  against?: ArrayInput;
  /** Default 512. */
  width?: number;
  /** How many networks. Default 16. */
  draws?: number;
  seed?: number;
}

/** The means of the empirical NNGP and NTK over random finite networks. */
export function monteCarloKernels(
  net: Network,
  x: ArrayInput,
  options: MonteCarloOptions = {},
): { nngp: KernelMatrix; ntk: KernelMatrix } {
  requireNetwork('monteCarloKernels', net);
  const { against, width, draws, seed } = readOptions('monteCarloKernels', options, {
    against: is.any<ArrayInput>('examples'),
    width: is.integer(1),
    draws: is.integer(1, 1e6).or(16),
    seed: is.seed,
  });
  const rows = toExamples('monteCarloKernels: x', x);
  const columns = against === undefined ? undefined : toExamples('monteCarloKernels: against', against);
  const [nngp, ntk] = ['NNGP', 'NTK'].map(
    (name) =>
      new KernelMatrix(allocate(rows.shape[0] * (columns ?? rows).shape[0]), `Monte Carlo ${name}`, rows, columns),
  );
  const seeds = random(seed);
  withProgress('Sampling networks', (report) => {
    for (let draw = 0; draw < draws; draw++) {
      report(draw / draws);
      const network = initialize(net, {
        inputShape: rows.shape.slice(1),
        width,
        seed: Math.floor(2 ** 48 * seeds.uniform()),
      });
      addScaled(nngp.data, 1 / draws, empiricalNngp(network, rows, columns).data);
      addScaled(ntk.data, 1 / draws, empiricalNtk(network, rows, columns).data);
    }
  });
  return { nngp, ntk };
}
