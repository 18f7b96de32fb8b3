import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { environmentFolder, homeFolder } from '@bochner/numerics/node';
import { KERNEL_SPEC } from '../installation.js';
import { writeJupyterData } from './data.js';
import { ensureJupyterLab } from './setup.js';

/** Runs JupyterLab on loopback with the Bochner kernel and extension, and returns its exit code. `args` go to JupyterLab. */
export async function runLab(args: readonly string[]): Promise<number> {
  const command = await ensureJupyterLab();
  const state = join(homeFolder(), 'jupyter');
  await mkdir(state, { recursive: true });
  const data = await mkdtemp(join(state, 'data-'));
  try {
    await writeJupyterData(data);
    // The user's own Jupyter keeps its settings. A private one must not make folders in their home.
    const folders = {
      JUPYTER_CONFIG_DIR: join(state, 'config'),
      JUPYTER_DATA_DIR: join(state, 'data'),
      IPYTHONDIR: join(state, 'ipython'),
    };
    const env = {
      ...(command.startsWith(environmentFolder()) && folders),
      JUPYTER_RUNTIME_DIR: join(state, 'runtime'),
      JUPYTERLAB_WORKSPACES_DIR: join(state, 'workspaces'),
      ...process.env,
      JUPYTER_PATH: [data, ...(process.env.JUPYTER_PATH ? [process.env.JUPYTER_PATH] : [])].join(delimiter),
    };
    const defaults = [
      `--MappingKernelManager.default_kernel_name=${KERNEL_SPEC.name}`,
      `--NotebookNotary.data_dir=${state}`,
      ...(args.some((arg) => /^--(ServerApp\.)?ip\b/.test(arg)) ? [] : ['--ip=127.0.0.1']),
      ...(process.getuid?.() === 0 ? ['--allow-root'] : []),
    ];
    const lab = spawn(command, [...defaults, ...args], { env, stdio: 'inherit' });
    // A terminal sends Ctrl-C to JupyterLab as well, which then asks before it stops.
    process.on('SIGINT', () => process.stdin.isTTY || lab.kill());
    for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => lab.kill());
    const [code] = await once(lab, 'exit');
    return code ?? (lab.killed ? 0 : 1);
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}
