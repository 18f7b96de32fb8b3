export type { ActivationLayer, ActivationOptions } from './activations/activation.js';
export * from './activations/catalog.js';
export type { ActivationInput } from './activations/index.js';
export { alignment, type Eigenvalues, eigenvalues } from './analysis/matrices.js';
export {
  type PhaseDiagram,
  phaseDiagram,
  type PhaseDiagramOptions,
  propagate,
  type Propagation,
  type PropagationOptions,
} from './analysis/propagation.js';
export type { SpectralDensityOptions, SpectralDensity } from './analysis/spectral-density.js';
export * from './classical/kernels.js';
export type { KernelDescription } from './engine/description.js';
export { gpClassification, GpClassifier } from './gp/classification.js';
export { type DrawOptions, type FunctionDraws, samplePrior } from './gp/draws.js';
export type { InverseGamma, GpPriors } from './gp/fitting.js';
export { GaussianProcess } from './gp/gaussian-process.js';
export type { HyperparameterName } from './gp/hyperparameters.js';
export { type GpOptions, gpRegression, type GpRegressionOptions } from './gp/regression.js';
export { KernelMatrix } from './kernel-matrix.js';
export { Kernel } from './kernel.js';
export { Graphs, graphs } from './layers/aggregate.js';
export * from './layers/catalog.js';
export type { Layer, NetworkDescription } from './layers/index.js';
export { mlp, type MlpOptions } from './network/mlp.js';
export { Network, parallel, type NetworkPart, repeat, residual, serial } from './network/network.js';
