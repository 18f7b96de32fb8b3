export { ensureEnvironment } from './environment.js';
export { runLab } from './lab.js';
export { ensureBlas } from './setup.js';
