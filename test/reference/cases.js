import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';

export function load(name) {
  return JSON.parse(readFileSync(join(process.env.BOCHNER_REFERENCE ?? import.meta.dirname, `${name}.json`), 'utf8'));
}

/** One test for each case, by the check for its kind. */
export function testCases(cases, checks) {
  for (const entry of cases) test(entry.id, () => checks[entry.kind](entry));
}
