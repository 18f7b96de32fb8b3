import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { vi } from 'vitest';

/** Starts a `bochner lab` command, and gives its address and token once it listens. */
export async function startLab(command, args, cwd) {
  // Jupyter tries a port some time before it takes it, so two servers that start together would both choose 8888.
  const server = spawn(command, [...args, '--no-browser', '--expose-app-in-browser', '--port=0'], {
    cwd,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  const [, origin, token] = await new Promise((resolve, reject) => {
    server.stderr.on('data', (chunk) => {
      const match = /(http:\/\/127\.0\.0\.1:\d+)\/lab\?token=(\w+)\s/.exec((log += chunk));
      if (match) resolve(match);
    });
    server.on('exit', () => reject(new Error(log)));
  });
  // Jupyter prints its address a moment before it listens there.
  await vi.waitFor(() => fetch(`${origin}/api`), { timeout: 30_000 });
  async function stop() {
    process.kill(-server.pid, 'SIGTERM');
    await once(server, 'close');
  }
  return { origin, token, stop };
}
