export { ensureBlas, ensureJupyterLab } from './jupyter/environment.js';
export { runLab } from './jupyter/lab.js';
export { runNotebooks } from './run/run-notebooks.js';
