// Brings the saved outputs up to date, of all notebooks or of those whose names start as the arguments do.
import { runNode } from './command.js';
import { NOTEBOOKS } from './saved-notebooks.js';

const wanted = process.argv.slice(2);
for (const { name, lacks } of NOTEBOOKS) {
  if (wanted.length > 0 && !wanted.some((start) => name.startsWith(start))) continue;
  if (lacks.length > 0) console.log(`notebooks/${name}: skipped, since BOCHNER_DATA lacks ${lacks.join(' and ')}`);
  else runNode('bin/bochner.js', 'run', `notebooks/${name}`, '--out', 'notebooks');
}
