// Publishes the notebooks as the project's site. Those under notebooks/course hold solutions, and are no part of it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '@bochner/notebook';
import { ROOT } from './command.js';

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

const notebooks = readdirSync(join(ROOT, 'notebooks'))
  .filter((name) => name.endsWith('.ipynb'))
  .sort((a, b) => place(a) - place(b) || a.localeCompare(b))
  .map((name) => join('notebooks', name));

function lacksData(path) {
  const { needs = [] } = JSON.parse(readFileSync(path)).metadata.bochner ?? {};
  return needs.some((folder) => !process.env.BOCHNER_DATA || !existsSync(join(process.env.BOCHNER_DATA, folder)));
}

process.chdir(ROOT);
await publish(notebooks, {
  out: 'site',
  saved: process.argv.includes('--saved') || notebooks.filter(lacksData),
  title: 'Bochner',
  description:
    'Bayesian spectra and infinite-width networks, in notes whose code you can change and run in the page. See also the [API reference](api/index.html).',
  log: console.log,
}).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
console.log('Open site/index.html.');
