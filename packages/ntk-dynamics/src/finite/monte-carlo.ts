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

export interface MonteCarloOptions {
  /** A second set of examples, for the columns. */
  z?: ArrayInput;
  /** Default 512. */
  width?: number;
  /** How many networks. Default 16. */
  samples?: number;
  seed?: number;
}

/** The means of the empirical NNGP and NTK over random finite networks. */
export function monteCarloKernels(
  net: Network,
  x: ArrayInput,
  options: MonteCarloOptions = {},
): { nngp: KernelMatrix; ntk: KernelMatrix } {
  requireNetwork('monteCarloKernels', net);
  const { z, width, samples, seed } = readOptions('monteCarloKernels', options, {
    z: is.any<ArrayInput>('examples'),
    width: is.integer(1),
    samples: is.integer(1, 1e6).or(16),
    seed: is.seed,
  });
  const rows = toExamples('monteCarloKernels: x', x);
  const columns = z === undefined ? undefined : toExamples('monteCarloKernels: z', z);
  const [nngp, ntk] = ['NNGP', 'NTK'].map(
    (name) =>
      new KernelMatrix(allocate(rows.shape[0] * (columns ?? rows).shape[0]), `Monte Carlo ${name}`, rows, columns),
  );
  const seeds = random(seed);
  withProgress('Sampling networks', (report) => {
    for (let sample = 0; sample < samples; sample++) {
      report(sample / samples);
      const network = initialize(net, {
        inputShape: rows.shape.slice(1),
        width,
        seed: Math.floor(2 ** 48 * seeds.uniform()),
      });
      addScaled(nngp.data, 1 / samples, empiricalNngp(network, rows, columns).data);
      addScaled(ntk.data, 1 / samples, empiricalNtk(network, rows, columns).data);
    }
  });
  return { nngp, ntk };
}
