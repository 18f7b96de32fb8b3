import { readFile, stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { describe, is, readOptions } from '@bochner/numerics';
import { writeAtomically } from '@bochner/numerics/node';
import { readNotebook } from '../run/notebook-file.js';
import { GENERATOR, indexPage, type Site } from './article/layout.js';
import { composePage, type Page } from './compose.js';
import { editionOf } from './edition.js';
import type { PublishOptions } from './index.js';
import { naming } from './errors.js';
import { LARGEST_BYTES, megabytes } from './payload.js';
import { runAndRecord } from './recording.js';
import { writeTogether } from './scratch.js';

const INDEX = 'index.html';

const isPath = (value: unknown): boolean => typeof value === 'string' && value !== '';
const isPaths = is.satisfying<readonly string[]>(
  'a list of paths',
  (list) => Array.isArray(list) && list.every(isPath),
);
const RULES = {
  out: is.satisfying<string>('the folder for the pages', isPath).needed(),
  embed: isPaths.or([]),
  saved: is.either(is.boolean, isPaths).or(false),
  title: is.text.or('Notes'),
  description: is.text,
  log: is.function<(line: string) => void>().or(() => {}),
};

async function checkTargets(out: string, names: string[]): Promise<void> {
  if ((await stat(out).catch(() => undefined))?.isFile()) throw new Error(`${out} is a file. Expected a folder.`);
  for (const [index, name] of names.entries()) {
    if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) !== index)
      throw new Error(`two pages would be named ${name}. Rename a notebook.`);
    const earlier = await readFile(join(out, name), 'utf8').catch(({ code }) => code === 'EISDIR' && 'a folder');
    if (earlier && !earlier.includes(GENERATOR))
      throw new Error(`${join(out, name)} exists and was not made by Bochner. Move it, or choose another folder.`);
  }
}

export async function publishSite(notebooks: readonly string[], options: PublishOptions): Promise<string[]> {
  if (!isPaths.accepts(notebooks) || notebooks.length === 0)
    throw new TypeError(`publish: expected a list of paths of notebooks, got ${describe(notebooks)}.`);
  const { out, embed, saved, title, description, log } = readOptions('publish', options ?? {}, RULES);
  const names = notebooks.map((path) => `${basename(path, extname(path))}.html`);
  const site: Site | undefined = notebooks.length > 1 ? { title, description, index: INDEX } : undefined;
  const needsIndex = site && !names.includes(INDEX);

  // Whatever can be refused is refused before the first notebook runs.
  await checkTargets(out, needsIndex ? [...names, INDEX] : names);
  for (const file of embed) {
    const found = await stat(file).catch(() => undefined);
    if (!found?.isFile()) throw new Error(`there is no file ${file} to embed.`);
    if (found.size > LARGEST_BYTES)
      throw new Error(
        `${file} has ${megabytes(found.size)}, and a page embeds files of up to ${megabytes(LARGEST_BYTES)}.`,
      );
  }
  const drafts = [];
  for (const path of notebooks) {
    const notebook = await naming(path, readNotebook(path));
    drafts.push({ path, notebook, edition: await naming(path, editionOf(path, notebook)) });
  }

  const links = new Map(notebooks.map((path, index) => [resolve(path), names[index]]));
  const pages: Page[] = [];
  for (const [index, { path, notebook, edition }] of drafts.entries()) {
    const isSaved = typeof saved === 'boolean' ? saved : saved.some((other) => resolve(other) === resolve(path));
    log(`${path}: ${isSaved ? 'using its saved outputs' : 'running'}`);
    const run = isSaved ? { notebook, calls: [], environment: {} } : await naming(path, runAndRecord(path, embed));
    const settings = { name: names[index], isSaved, embed, links, site, log: (line: string) => log(`  ${line}`) };
    pages.push(await naming(path, composePage(edition, run, settings)));
  }

  const files = pages.map((page) => [page.name, page.html(page.name === INDEX && site ? pages : [])]);
  if (needsIndex) files.push([INDEX, indexPage(site, pages)]);
  await writeTogether(out, (staging) => files.forEach(([name, html]) => writeAtomically(join(staging, name), html)));
  return files.map(([name]) => resolve(out, name));
}
