export { type CompareOptions, compareWidths, type WidthComparison, type WidthRuns } from './compare-widths.js';
export type { LossCurves } from './curves.js';
export { empiricalNngp, empiricalNtk, empiricalNtkByLayer, fullEmpiricalNtk } from './finite/empirical-kernels.js';
export { FiniteNetwork, type LayerParameters } from './finite/finite-network.js';
export { initialize, type InitializeOptions } from './finite/initialize.js';
export { linearize } from './finite/linearize.js';
export { monteCarloKernels, type MonteCarloOptions } from './finite/monte-carlo.js';
export { type Training, trainNetwork, type TrainOptions } from './finite/train.js';
export { featureKernel, type FeatureKernel, type RkhsFunction } from './function-space/feature-kernel.js';
export type { Point, VectorFunction } from './function-space/functions.js';
export {
  gradientFlow,
  type GradientFlowOptions,
  type Objective,
  proximalSteps,
  type Trajectory,
} from './function-space/gradient-flow.js';
export { kernelOperator, type KernelOperator, type ScalarFunction } from './function-space/kernel-operator.js';
export { ntkRecursion } from './function-space/ntk-recursion.js';
export { customRisk, type FunctionInput, risk, Risk } from './function-space/risk.js';
export { type Ensemble, ensembleFlow, type EnsembleOptions } from './infinite/ensemble.js';
export { type Flow, type FlowOptions, kernelFlow } from './infinite/kernel-flow.js';
export { maxLearningRate } from './learning-rate.js';
export { huber } from './losses/entrywise.js';
export type { LossInput, LossName } from './losses/index.js';
export type { OwnLoss } from './losses/own.js';
export type { LossOptions, ProblemOptions, Supervised } from './problem.js';
