// Fingerprints of what the last install and the last build were made from, so that neither is done twice.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT } from './command.js';

const NOT_SOURCE = new Set(['node_modules', 'dist', 'lib', 'generated', 'test', 'tsconfig.tsbuildinfo', '__pycache__']);

const STAMPS = {
  install: { file: 'node_modules/.bochner-install', inputs: ['package-lock.json'] },
  build: {
    file: 'dist/.stamp',
    inputs: ['package-lock.json', 'tsconfig.base.json', 'src', 'packages', 'labextension', 'scripts'],
  },
};

function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !NOT_SOURCE.has(name) && !name.startsWith('.'))
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

function fingerprint(step) {
  const hash = createHash('sha256');
  for (const file of STAMPS[step].inputs.flatMap((input) => filesIn(join(ROOT, input))))
    hash.update(relative(ROOT, file)).update(readFileSync(file));
  return hash.digest('hex');
}

export function isCurrent(step) {
  const file = join(ROOT, STAMPS[step].file);
  return existsSync(file) && readFileSync(file, 'utf8') === fingerprint(step);
}

export function stamp(step) {
  writeFileSync(join(ROOT, STAMPS[step].file), fingerprint(step));
}
