export { load } from './load.js';
export { save } from './save.js';
export { describeTone } from '../tone-wording.js';
