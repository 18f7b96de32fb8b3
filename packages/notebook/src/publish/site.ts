import { mkdir, readFile, stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { describe } from '@bochner/numerics';
import writeFile from 'write-file-atomic';
import { readNotebook } from '../run/notebook-file.js';
import { GENERATOR, indexPage, type Site } from './article/layout.js';
import { composePage, type Page } from './compose.js';
import { editionOf } from './edition.js';
import type { PublishOptions } from './index.js';
import { runAndRecord } from './recording.js';

const INDEX = 'index.html';
const OPTIONS = ['out', 'embed', 'saved', 'title', 'description', 'report'];

function checkArguments(notebooks: unknown, options: PublishOptions): void {
  if (!Array.isArray(notebooks) || notebooks.length === 0 || notebooks.some((path) => typeof path !== 'string'))
    throw new TypeError(`publish: expected a list of paths of notebooks, got ${describe(notebooks)}.`);
  if (typeof options?.out !== 'string' || options.out === '')
    throw new TypeError(`publish: expected the option out, the folder for the pages, got ${describe(options?.out)}.`);
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new TypeError(`publish: there is no option ${unknown}. There are ${OPTIONS.join(', ')}.`);
}

async function checkTargets(out: string, names: string[]): Promise<void> {
  if ((await stat(out).catch(() => undefined))?.isFile()) throw new Error(`${out} is a file. Expected a folder.`);
  for (const [index, name] of names.entries()) {
    if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) !== index)
      throw new Error(`two pages would be named ${name}. Rename a notebook.`);
    const earlier = await readFile(join(out, name), 'utf8').catch(() => undefined);
    if (earlier && !earlier.includes(GENERATOR))
      throw new Error(`${join(out, name)} exists and was not made by Bochner. Move it, or choose another folder.`);
  }
}

function naming<T>(path: string, work: Promise<T>): Promise<T> {
  return work.catch((cause: Error) => {
    throw new Error(`${path}: ${cause.message}`, { cause });
  });
}

export async function publishSite(notebooks: readonly string[], options: PublishOptions): Promise<string[]> {
  checkArguments(notebooks, options);
  const { out, embed = [], saved = false, title = 'Notes', description, report = () => {} } = options;
  const names = notebooks.map((path) => `${basename(path, extname(path))}.html`);
  const site: Site | undefined = notebooks.length > 1 ? { title, description, index: INDEX } : undefined;
  const needsIndex = site && !names.includes(INDEX);

  // Whatever can be refused is refused before the first notebook runs.
  await checkTargets(out, needsIndex ? [...names, INDEX] : names);
  for (const file of embed) {
    if (!(await stat(file).catch(() => undefined))?.isFile()) throw new Error(`there is no file ${file} to embed.`);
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
    report(`${path}: ${isSaved ? 'using its saved outputs' : 'running'}`);
    const run = isSaved ? { notebook, calls: [], environment: {} } : await naming(path, runAndRecord(path, embed));
    const settings = { name: names[index], isSaved, embed, links, site, report: (line: string) => report(`  ${line}`) };
    pages.push(await naming(path, composePage(edition, run, settings)));
  }

  const files = pages.map((page) => [page.name, page.html(page.name === INDEX && site ? pages : [])]);
  if (needsIndex) files.push([INDEX, indexPage(site, pages)]);
  await mkdir(out, { recursive: true });
  for (const [name, html] of files) await writeFile(join(out, name), html);
  return files.map(([name]) => resolve(out, name));
}
