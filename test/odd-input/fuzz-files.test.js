import { expect, test } from 'vitest';
import { run, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();

test('damaged files of every format are read or refused, within a small heap and a minute of work', async () => {
  const capped = 'ulimit -t 60; exec "$0" --max-old-space-size=512 test/odd-input/fuzz-files.js 1 1000 "$1"';
  const { code, stdout, stderr } = await run('bash', ['-c', capped, process.execPath, folder]);
  expect(code, stderr).toBe(0);
  const { faults, read, refused } = JSON.parse(stdout);
  expect(faults).toEqual([]);
  expect(Math.min(read, refused)).toBeGreaterThan(100);
});
