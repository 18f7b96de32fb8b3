export { describeTone } from './wording.js';
