// Bundles the compiled extension into the prebuilt form that JupyterLab loads. The builder has no bin entry.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './command.js';

const builder = join(ROOT, 'node_modules/@jupyter/builder/lib/build-labextension.js');
const core = join(ROOT, 'node_modules/@jupyterlab/core-meta/core.package.json');
const { status, stdout, stderr } = spawnSync(process.execPath, [builder, '--core-package-file', core, '.'], {
  encoding: 'utf8',
});
if (status !== 0) console.error(stdout, stderr);
process.exitCode = status ?? 1;
