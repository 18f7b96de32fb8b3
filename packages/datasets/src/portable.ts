// What needs neither files nor Node, and so runs in a browser too.
export { type Credit, dataset, type Dataset, type DatasetParts, type LabeledDataset } from './dataset.js';
export { epochDataset, type EpochedRecording } from './epoch-dataset.js';
export { crossValidate, type CrossValidation } from './evaluation/cross-validate.js';
export type { SplitMethod, SplitOptions, SplitsOptions } from './evaluation/plan.js';
export type { PredictionInput, Predictor, Predictions } from './evaluation/predictions.js';
export { applyScaling, fitScaling, type Scaling, type ScalingMethod } from './evaluation/scaling.js';
export { type Measures, score, type Scores } from './evaluation/score.js';
export { split, type Split, splits } from './evaluation/split.js';
export { moons, noisyFunction, type NoisyFunctionOptions, signs, type SignsOptions } from './generators/examples.js';
export {
  exponentialProcess,
  type ExponentialProcessOptions,
  tones,
  type TonesOptions,
} from './generators/processes.js';
