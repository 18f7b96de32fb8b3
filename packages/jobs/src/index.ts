export { computeKernel, type ComputeKernelOptions, type KernelJobReport } from './compute-kernel.js';
export type { Estimate } from './estimate.js';
export { loadKernel } from './load-kernel.js';
export type { SlurmOptions } from './slurm/submit.js';
