// Writes the API reference: in full to site/api, and its list of functions to docs/api.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { commentOf, readApi, valuesByEntry } from './api-reference.js';
import { ROOT } from './command.js';

const { app, project } = await readApi();
await app.generateDocs(project, join(ROOT, 'site/api'));

function lineOf(declaration) {
  const parameters = declaration.signatures?.[0].parameters.map(
    ({ name, flags }) => `${flags.isRest ? '...' : ''}${name}${flags.isOptional ? '?' : ''}`,
  );
  const call = parameters ? `(${parameters.join(', ')})` : '';
  return `- \`${declaration.name}${call}\`: ${commentOf(declaration).replace(/\s+/g, ' ')}`;
}

const page = [
  '# API',
  '`npm run api` makes this list of functions from the doc comments. It also writes the full reference, with every option, class and type, to `site/api/index.html`. In a notebook, Shift-Tab on a name shows its options.',
  '`bochner` itself exports all of the entries below but `tfjs`, `coursework`, `notebook` and `jobs`.',
  ...valuesByEntry(project).flatMap(([entry, values]) => [`## \`${entry}\``, values.map(lineOf).join('\n')]),
].join('\n\n');
const filepath = join(ROOT, 'docs/api.md');
writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
console.log('Open site/api/index.html.');
