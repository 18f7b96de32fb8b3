// Builds every package and the extension, unless nothing has changed. npm also runs this after an install.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runNode } from './command.js';
import { isCurrent, stamp } from './stamps.js';

const LERNA = 'node_modules/lerna/dist/cli.js';

if (!isCurrent('build')) {
  console.error('Building Bochner.');
  // The compiler leaves the outputs of deleted sources behind.
  for (const folder of [
    '.',
    'labextension',
    ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`),
  ]) {
    for (const built of ['dist', 'lib', 'src/generated', 'tsconfig.tsbuildinfo'])
      rmSync(join(ROOT, folder, built), { recursive: true, force: true });
  }
  runNode(LERNA, 'run', 'simd', '--no-sort', '--loglevel=error');
  // node_modules/.bin/tsc may be the older compiler that tslab brings.
  runNode('node_modules/typescript/bin/tsc', '--build');
  // The explorers' worker is one of the modules to join, and the other bundles need the library to load.
  runNode(LERNA, 'run', 'bundle', '--scope=@bochner/views', '--loglevel=error');
  runNode('scripts/join-modules.js');
  runNode(LERNA, 'run', 'bundle', '--ignore=@bochner/views', '--loglevel=error');
  stamp('build');
}
