// Each name here is a value of the option `loss`.
export { crossEntropy } from './cross-entropy.js';
export { defaultHuber as huber } from './huber.js';
export { logistic } from './logistic.js';
export { poisson } from './poisson.js';
export { squaredError } from './squared-error.js';
