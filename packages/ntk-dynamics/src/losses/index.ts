import { crossEntropy } from './cross-entropy.js';
import { squaredError } from './squared-error.js';

export const LOSSES = { crossEntropy, squaredError };

export type LossName = keyof typeof LOSSES;
