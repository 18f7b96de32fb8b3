export type { LossCurves } from './curves.js';
export { empiricalNtk } from './finite/empirical-ntk.js';
export { FiniteNetwork, type LayerParameters } from './finite/finite-network.js';
export { initialize, type InitializeOptions } from './finite/initialize.js';
export { type Training, trainNetwork, type TrainOptions } from './finite/train.js';
export { type Flow, type FlowOptions, kernelFlow } from './kernel-flow.js';
export type { LossName } from './losses/index.js';
export type { ProblemOptions, Supervised } from './problem.js';
