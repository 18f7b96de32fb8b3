import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';

/** Starts a `bochner lab` command, and gives its address and token once it listens. */
export async function startLab(command, args, cwd) {
  // Servers that run together must not share a layout, settings or a cookie secret, nor take the user's own.
  const state = mkdtempSync(join(tmpdir(), 'bochner-lab-'));
  const folders = ['JUPYTERLAB_WORKSPACES_DIR', 'JUPYTERLAB_SETTINGS_DIR', 'JUPYTER_RUNTIME_DIR'];
  // Jupyter tries a port some time before it takes it, so two servers that start together would both choose 8888.
  const flags = ['--no-browser', '--expose-app-in-browser', '--port=0', '--NotebookNotary.db_file=:memory:'];
  const server = spawn(command, [...args, ...flags], {
    cwd,
    env: { ...Object.fromEntries(folders.map((name) => [name, join(state, name)])), ...process.env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close').then(() => rmSync(state, { recursive: true, force: true }));
  let log = '';
  const [, origin, token] = await new Promise((resolve, reject) => {
    server.stderr.on('data', (chunk) => {
      const match = /(http:\/\/127\.0\.0\.1:[1-9]\d*)\/lab\?token=(\w+)\s/.exec((log += chunk));
      if (match) resolve(match);
    });
    server.on('exit', () => reject(new Error(log)));
  });
  // Jupyter prints its address a moment before it listens there.
  await vi.waitFor(() => fetch(`${origin}/api`), { timeout: 60_000 });
  async function stop() {
    server.kill();
    await closed;
  }
  return { origin, token, stop };
}
