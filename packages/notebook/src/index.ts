export { ensureEnvironment } from './jupyter/environment.js';
export { ensureBlas } from './jupyter/setup.js';
export { runLab } from './jupyter/lab.js';
export { runNotebooks } from './run/run-notebooks.js';
