// What the manual points to exists: pages, headings, files, scripts, commands, options and names in the code.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bochner, ROOT } from '../support/processes.js';
import { PAGES, readPage } from './pages.js';

const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8');
const { scripts } = JSON.parse(manifest);
const matches = (texts, pattern) => texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]));
const flagsIn = (text) => matches([text], /(?<![\w-])(--[a-z][a-z-]*)/g);

function sourceIn(...folders) {
  return folders
    .map((folder) => join(ROOT, folder))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(ts|js|py|sh|json)$/.test(path))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
}

const packageFolders = readdirSync(join(ROOT, 'packages')).flatMap((name) =>
  ['src', 'template'].map((part) => `packages/${name}/${part}`),
);
const product = sourceIn(...packageFolders, 'labextension/src', 'labextension/schema');
const benchmarks = sourceIn('scripts', 'bench');
const tests = sourceIn('test', 'packages/coursework/test');
const words = new Set([manifest, product, benchmarks, tests].join().match(/\w+/g));

/** The help of a command and of those under it, by their words, such as 'course init'. */
async function helpsUnder(path = []) {
  const { stdout } = await bochner([...path, '--help']);
  const below = matches([stdout.split('Commands:')[1] ?? ''], /^ {2}(?!help)(\w+)/gm);
  const ours = below.filter((name) => !isPassedOn([...path, name].join(' ')));
  const helps = await Promise.all(ours.map((name) => helpsUnder([...path, name])));
  return Object.assign({ [path.join(' ')]: stdout }, ...helps);
}

/** These hand their options to JupyterLab or nbgrader. */
const isPassedOn = (command) => /^(lab|course (?!init|new|check)\w+)$/.test(command);
const helps = await helpsUnder();

function faultsOfCommand(line) {
  const [first, second] = line.split(/\s+/);
  const command = first === 'course' && /^[a-z]/.test(second ?? '') ? `${first} ${second}` : first;
  if (isPassedOn(command)) return new RegExp(`\\b${command.split(' ').at(-1)}\\b`).test(product) ? [] : [command];
  if (!helps[command]) return [command];
  return flagsIn(line).filter((flag) => !flagsIn(helps[command]).includes(flag));
}

// Options of JupyterLab, nbgrader and npm, and of the benchmarks, stand in the text too.
const FOREIGN_FLAGS = ['--force', '--course', '--ignore-scripts', '--no-browser', '--port'];
const isKnownFlag = (flag) =>
  [...FOREIGN_FLAGS, ...flagsIn(Object.values(helps).join()), ...flagsIn(product)].includes(flag) ||
  new RegExp(`\\b${flag.slice(2)}\\b`).test(benchmarks);

describe.each(PAGES)('%s', (name, page) => {
  const shell = [...page.blocks('sh').flatMap((block) => block.split('\n')), ...page.spans].map((line) =>
    line.replace(/ #.*/, ''),
  );

  test('its links resolve', () => {
    const broken = page.links.filter((link) => {
      if (/^https?:/.test(link)) return false;
      const [file, anchor] = decodeURI(link).split('#');
      const path = file ? join(ROOT, dirname(name), file) : join(ROOT, name);
      return !existsSync(path) || (anchor !== undefined && !readPage(path).anchors.includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test('its commands and their options exist', () => {
    expect(matches(shell, /^(?:npx )?bochner ([a-z].*)/g).flatMap(faultsOfCommand)).toEqual([]);
    expect(matches(shell, /npm run (?:-s )?([\w:-]+)/g).filter((script) => !scripts[script])).toEqual([]);
    const bareFlags = page.spans.filter((span) => span.startsWith('--')).flatMap(flagsIn);
    expect(bareFlags.filter((flag) => !isKnownFlag(flag))).toEqual([]);
  });

  test('its files, variables and names are in the code', () => {
    const paths = matches(shell, /(?<![\w/.-])((?:bench|scripts|packages|test|notebooks)\/[\w./-]*\w)(?![\w*/])/g);
    expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
    const spans = page.spans.filter((span) => !span.includes('=>'));
    const names = matches(spans, /\b(BOCHNER_[A-Z_]+|[a-z]+(?:[A-Z][a-z]+)+)\b/g);
    const examples = page.blocks('ts').join();
    expect(names.filter((word) => !words.has(word) && !examples.includes(word))).toEqual([]);
  });
});

test('the README lists every page', () => {
  const [[, { links }], ...manual] = PAGES;
  expect(manual.map(([name]) => name).filter((name) => !links.includes(name))).toEqual([]);
});
