import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, temporaryFolder } from './processes.js';

/** A file that Python wrote; see make.py beside it. */
export const fixture = (name) => join(ROOT, 'test/fixtures/files', name);

/** A function that writes a file into a temporary folder, and gives its path. */
export function fileWriter() {
  const folder = temporaryFolder();
  return (name, contents = '') => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
}
