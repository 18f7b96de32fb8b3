export * from './public.js';

// For the command line.
export { TooManyGaps } from './bayesian/observations.js';

// For figures.
export { bandsOf, cellPowersOf, drawnSpectraOf } from './posterior/ensemble.js';
