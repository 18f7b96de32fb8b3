import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Whether `BOCHNER_DATA` holds all these folders. A test that needs them is skipped otherwise, and never downloads. */
export function hasOutsideData(...folders) {
  const root = process.env.BOCHNER_DATA;
  return Boolean(root) && folders.every((folder) => existsSync(join(root, folder)));
}
