// A file that none of these matches is read as a text table.
export { cifar } from './cifar.js';
export { edf } from './edf.js';
export { idx } from './idx.js';
export { json } from './json.js';
export { npy } from './npy.js';
export { npz } from './npz.js';
export { parquet } from './parquet.js';
export { wav } from './wav.js';
export { xlsx } from './xlsx.js';
