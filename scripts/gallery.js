// Writes docs/gallery.md and its pictures. Run it after a build.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { toPreview } from '../packages/views/dist/output/images.js';
import { ROOT } from './command.js';
import { galleryFigures, SECTIONS, SET_UP } from './gallery-examples.js';

const folder = join(ROOT, 'docs/gallery');
const fileOf = (name) => `${name.toLowerCase().replace(/\W+/g, '-')}.png`;

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
const descriptions = new Map();
for await (const [name, figure] of galleryFigures()) {
  writeFileSync(join(folder, fileOf(name)), (await toPreview(figure, 1)).bytes);
  descriptions.set(name, figure.description.split(/\. /)[0].replace(/[[\]]/g, ''));
}

/** An example as the cell that a reader would type. */
const cellOf = (make) =>
  String(make)
    .replace(/^(async )?\(\) =>\s*/, '')
    .replace(/^\{([^]*)\}$/, '$1')
    .replace(/^ {6}return /m, '');
const code = (source) => `\`\`\`ts\n${source}\n\`\`\``;

const page = [
  '# Gallery',
  'Each figure is the output of the cell under it, after this set-up. In JupyterLab each is a [widget](figures.md#widgets). `node scripts/gallery.js` makes this page.',
  code(SET_UP),
  ...Object.entries(SECTIONS).flatMap(([section, examples]) => [
    `## ${section}`,
    ...Object.entries(examples).flatMap(([name, make]) => [
      `### ${name}`,
      `![${descriptions.get(name)}](gallery/${fileOf(name)})`,
      code(cellOf(make)),
    ]),
  ]),
].join('\n\n');
const filepath = join(ROOT, 'docs/gallery.md');
writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
