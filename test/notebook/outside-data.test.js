// A notebook lists the folders of BOCHNER_DATA that it reads in its metadata, as "bochner": { "needs": [...] }.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasOutsideData } from '../support/outside-data.js';
import { bochner, ROOT } from '../support/processes.js';

const folder = join(ROOT, 'notebooks');

for (const name of readdirSync(folder).filter((file) => file.endsWith('.ipynb'))) {
  const needs = JSON.parse(readFileSync(join(folder, name))).metadata.bochner?.needs;
  if (!needs) continue;
  test(`${name} runs`, { timeout: 300_000 }, async ({ skip }) => {
    skip(!hasOutsideData(...needs), `it needs ${needs.join(' and ')} in BOCHNER_DATA`);
    // A missing file must fail here, and not be fetched. This mirror is no address.
    const { code, stderr } = await bochner(['run', join(folder, name)], { env: { BOCHNER_MIRROR: 'none' } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  });
}
