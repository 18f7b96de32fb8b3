export { type EpochOptions, epochs, type Epochs } from './epochs.js';
export { higuchiDimension } from './higuchi.js';
export { lempelZiv, type LempelZivOptions } from './lempel-ziv.js';
export { type Bands, EEG_BANDS, type PowerOptions, relativePower, spectralPower } from './power.js';
export { resample } from './resample.js';
export { sampleEntropy, type SampleEntropyOptions } from './sample-entropy.js';
export { epochFeatures, type Feature, type FeatureName, type FeatureOptions } from './table.js';
