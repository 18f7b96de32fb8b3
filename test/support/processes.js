import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BOCHNER = join(ROOT, 'bin/bochner.js');

/** A folder, with a space in its name, that is removed after the file's tests. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'bochner test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }), 120_000);
  return folder;
}

export function run(command, args, { env, cwd = ROOT } = {}) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

export function bochner(args, options) {
  return run(process.execPath, [BOCHNER, ...args], options);
}

/** Runs an ES module in a new process and parses what it prints. */
export async function evaluate(source, options) {
  const { code, stdout, stderr } = await run(process.execPath, ['--input-type=module', '--eval', source], options);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
