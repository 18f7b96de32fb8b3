// Publishes the notebooks as the project's site. Those under notebooks/course hold solutions, and are no part of it.
import { join } from 'node:path';
import { publish } from '@bochner/notebook';
import { ROOT } from './command.js';
import { NOTEBOOKS } from './saved-notebooks.js';

const FIRST = [
  'tour',
  'series-to-conclusion',
  'bayesian-spectra',
  'gaussian-processes',
  'architectures',
  'finite-and-infinite',
  'losses-and-architectures',
];
const place = (name) => FIRST.indexOf(name.replace('.ipynb', '')) + 1 || FIRST.length + 1;

const notebooks = NOTEBOOKS.toSorted((a, b) => place(a.name) - place(b.name) || a.name.localeCompare(b.name));
const pathOf = ({ name }) => join('notebooks', name);

process.chdir(ROOT);
await publish(notebooks.map(pathOf), {
  out: 'site',
  saved: process.argv.includes('--saved') || notebooks.filter(({ lacks }) => lacks.length > 0).map(pathOf),
  title: 'Bochner',
  description:
    'Bayesian spectra and infinite-width networks, in notes whose code you can change and run in the page. See also the [API reference](api/index.html).',
  log: console.log,
}).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
console.log('Open site/index.html.');
