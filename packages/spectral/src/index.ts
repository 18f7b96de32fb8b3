export * from './public.js';

// For figures.
export { bandsOf, cellPowersOf, drawnSpectraOf } from './posterior/ensemble.js';
