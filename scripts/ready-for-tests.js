// As ready.js, and installs nbgrader and JupyterLab, which must not change while the browser tests run from them.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './command.js';
import './ready.js';

const folder = mkdtempSync(join(tmpdir(), 'bochner-'));
// If this fails it says why, and the tests that need no Jupyter can still run.
spawnSync(process.execPath, [join(ROOT, 'bin/bochner.js'), 'course', 'init', folder, '--empty'], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
rmSync(folder, { recursive: true });
