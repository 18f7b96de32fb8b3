export * from './jupyter/index.js';
export { runNotebooks } from './run/run-notebooks.js';
export { installation, KERNEL_SPEC, LANGUAGE_INFO } from './installation.js';
export { KernelClient } from './run/client.js';
export { type Cell, type Notebook, readNotebook, textOf, writeNotebook } from './run/notebook-file.js';
export * from './publish/index.js';
