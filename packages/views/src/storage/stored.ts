// Results as JSON and back, with no need for Node.
export { fromStored } from './from-stored.js';
export type { Stored } from './notes.js';
export { toStored } from './to-stored.js';
