// The project's notebooks. In its metadata, under "bochner", one may list the folders of BOCHNER_DATA that it `needs`,
// and say that it is a `longStudy`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './command.js';

const folder = join(ROOT, 'notebooks');
const { BOCHNER_DATA } = process.env;

export const NOTEBOOKS = readdirSync(folder)
  .filter((name) => name.endsWith('.ipynb'))
  .map((name) => {
    const path = join(folder, name);
    const { cells, metadata } = JSON.parse(readFileSync(path));
    const { needs = [], longStudy = false } = metadata.bochner ?? {};
    const lacks = needs.filter((data) => !BOCHNER_DATA || !existsSync(join(BOCHNER_DATA, data)));
    return { name, path, cells, longStudy, lacks };
  });
