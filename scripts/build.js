// Builds every package and the extension, unless nothing has changed. npm also runs this after an install.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runNode } from './command.js';
import { isCurrent, stamp } from './stamps.js';

const LERNA = 'node_modules/lerna/dist/cli.js';

const PACKAGES = readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`);

if (!isCurrent('build')) {
  console.error('Building Bochner.');
  // The compiler leaves the outputs of deleted sources behind.
  for (const folder of ['.', 'labextension', ...PACKAGES]) {
    for (const built of ['dist', 'lib', 'src/generated', 'tsconfig.tsbuildinfo'])
      rmSync(join(ROOT, folder, built), { recursive: true, force: true });
  }
  // The compiler takes long to load, so it waits until it is needed.
  const { compileSimd } = await import('./compile-simd.js');
  for (const folder of PACKAGES) await compileSimd(join(ROOT, folder));
  // npm builds a git dependency in its cache, where a check of the types would only double the wait.
  const isDependency = ROOT.startsWith(join(process.env.npm_config_cache ?? ROOT, '_cacache'));
  // node_modules/.bin/tsc may be the older compiler that tslab brings.
  runNode('node_modules/typescript/bin/tsc', '--build', ...(isDependency ? ['--noCheck'] : []));
  // The explorers' worker is one of the modules to join, and the other bundles need the library to load.
  runNode(LERNA, 'run', 'bundle', '--scope=@bochner/views', '--loglevel=error');
  runNode('scripts/join-modules.js');
  runNode(LERNA, 'run', 'bundle', '--ignore=@bochner/views', '--loglevel=error');
  stamp('build');
}
