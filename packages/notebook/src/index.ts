export * from './jupyter/index.js';
export { runNotebooks } from './run/run-notebooks.js';
