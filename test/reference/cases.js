import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';

export function load(name) {
  return JSON.parse(readFileSync(join(process.env.BOCHNER_REFERENCE ?? import.meta.dirname, `${name}.json`), 'utf8'));
}

/** One test for each case whose kind has a check. */
export function testCases(cases, checks) {
  for (const entry of cases.filter(({ kind }) => kind in checks)) test(entry.id, () => checks[entry.kind](entry));
}
