export { alignment, type Eigenvalues, eigenvalues } from './analysis/matrices.js';
export {
  type PhaseDiagram,
  phaseDiagram,
  type PhaseOptions,
  propagate,
  type Propagation,
  type PropagationOptions,
} from './analysis/propagation.js';
export type { DensityOptions, SpectralDensity } from './analysis/spectral-density.js';
export * from './classical/kernels.js';
export type { Description } from './engine/description.js';
export { gpClassification, GpClassifier } from './gp/classification.js';
export { type DrawOptions, type FunctionDraws, samplePrior } from './gp/draws.js';
export type { InverseGamma, Priors } from './gp/fitting.js';
export { GaussianProcess } from './gp/gaussian-process.js';
export type { HyperparameterName } from './gp/hyperparameters.js';
export { type GpOptions, gpRegression, type GpRegressionOptions } from './gp/regression.js';
export { KernelMatrix } from './kernel-matrix.js';
export { Kernel } from './kernel.js';
export {
  abRelu,
  abs,
  activation,
  type ActivationInput,
  type ActivationLayer,
  cos,
  erf,
  exp,
  gelu,
  leakyRelu,
  rbf,
  relu,
  type Shaping,
  sigmoid,
  sigmoidLike,
  sign,
  sin,
  tanh,
} from './layers/activation.js';
export { aggregate, type AggregateLayer, Graphs, graphs } from './layers/aggregate.js';
export { type AttentionLayer, type AttentionOptions, selfAttention } from './layers/attention.js';
export { conv, type ConvLayer, type ConvOptions } from './layers/conv.js';
export { dense, type DenseLayer, type WeightOptions } from './layers/dense.js';
export { dropout, type DropoutLayer } from './layers/dropout.js';
export type { Layer, NetworkDescription, SumLayer } from './layers/index.js';
export { layerNorm, type LayerNormLayer } from './layers/layer-norm.js';
export {
  avgPool,
  type AvgPoolLayer,
  flatten,
  type FlattenLayer,
  globalAvgPool,
  type GlobalAvgPoolLayer,
} from './layers/pooling.js';
export { mlp, type MlpOptions } from './network/mlp.js';
export { Network, parallel, type Part, repeat, residual, serial } from './network/network.js';
