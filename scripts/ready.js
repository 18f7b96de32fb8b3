// Makes a clone ready for use: dependencies, the build and a tuned BLAS. It needs nothing installed to start.
import { spawnSync } from 'node:child_process';
import { ROOT } from './command.js';
import { isCurrent, stamp } from './stamps.js';

const [major, minor] = process.versions.node.split('.').map(Number);
// Cells load the library with require(), which takes ES modules from these versions on.
if (major < 20 || (major === 20 && minor < 19) || major === 21 || (major === 22 && minor < 12)) {
  console.error(
    `Bochner needs Node 20.19, 22.12 or later, and this is ${process.version}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}

if (!isCurrent('install')) {
  console.error('Installing the dependencies. This happens once.');
  const { status } = spawnSync('npm ci --include=dev', { cwd: ROOT, stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
  stamp('install');
}

await import('./build.js');
const { ensureBlas } = await import('@bochner/notebook');
await ensureBlas();
