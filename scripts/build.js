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
  runNode(LERNA, 'run', 'bundle', '--loglevel=error');
  stamp('build');
}
