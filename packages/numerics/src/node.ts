export { removeAbandonedWrites, writeAtomically } from './platform/node/atomic-write.js';
export { loadBlas } from './platform/node/blas.js';
export { environmentFolder, homeFolder } from './platform/node/home.js';
export { threads } from './platform/node/machine.js';
