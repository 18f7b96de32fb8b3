// What `publish` does with damaged notebooks, with a full disk and with Ctrl-C.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '@bochner/notebook';
import { expect, test, vi } from 'vitest';
import { damaged, garbled, rounds } from '../support/damage.js';
import { nodeOnFullDisk } from '../support/full-disk.js';
import { code, prose, writeNotebook } from '../support/pages.js';
import { BOCHNER, temporaryFolder } from '../support/processes.js';

const cwd = temporaryFolder();
const path = join(cwd, 'note.ipynb');
const ENGINE_FAULT =
  /Cannot (read|convert|destructure|use)|is not (a function|iterable)|Invalid \w+ length|call stack|must be of type/;

const FRONT_MATTER = `---
title: &name "Tides: a note"
authors: [A, { name: *name }]
date: 2020-01-31
bibliography: [references.bib]
---
# Tides #
`;
const MARKDOWN = String.raw`## Part

See [@yule, p. 3; -@ntk], @fig-a and \eqref{a}: $\newcommand{\R}{\mathbb{R}}x^{2} \in \R$, *so*. /home/ann/a b/c.txt

$$\frac{a}{\left(b\right)} \label{a}$$

![A](a.png "B"){#fig-a}

> 1. <b title="x">[link](#Part)</b>

| a | b |
| - | - |
| 1 | 2 |
`;
const BIBTEX = String.raw`@string{ j = "Phil. Trans." } % A comment
@article{yule, author = {Yule, George and van der Pol, B. and others}, title = {On {W}olfer's $x^2$ \emph{numbers}},
  journal = j # " A", pages = {267--298}, year = 1927, doi = {10.1/a}}
@book{ntk, editor = "Cl{\'e}ment Hongler", date = {2018-06}, crossref = {yule}, url = {https://example.org}}`;

async function expectPageOrReason(seed) {
  await publish([path], { out: join(cwd, 'out'), saved: true }).catch(({ message }) => {
    expect(message, `seed ${seed}`).toContain('note.ipynb: ');
    expect(message, `seed ${seed}`).not.toMatch(ENGINE_FAULT);
  });
}

test('a damaged notebook is published or refused', async () => {
  const data = { 'image/png': 'AAAA', 'text/plain': ['a'], 'text/html': '<b>a</b>' };
  const outputs = [
    { output_type: 'stream', name: 'stdout', text: ['a\n'] },
    { output_type: 'error', ename: 'Error', evalue: 'a', traceback: [] },
    { output_type: 'display_data', data, metadata: { 'image/png': { width: 3 } } },
  ];
  const notebook = {
    nbformat: 4,
    metadata: { title: 'A', authors: [{ name: 'B' }], date: '2020-01-01' },
    cells: [
      prose(['![a](attachment:a.png)'], ['hide-input'], { attachments: { 'a.png': { 'image/png': 'AAAA' } } }),
      code('const a = 1;', ['remove-input'], {
        outputs,
        metadata: { tags: ['remove-input'], jupyter: {}, caption: 'C' },
      }),
    ],
  };
  for (const seed of rounds(40)) {
    writeFileSync(path, JSON.stringify(damaged(notebook, seed)));
    await expectPageOrReason(seed);
  }
});

test.each(['front matter', 'Markdown', 'BibTeX'])('garbled %s is published or refused', async (part) => {
  for (const seed of rounds(10)) {
    const text = (name, whole) => (name === part ? garbled(whole, seed, 2000) : whole);
    writeFileSync(join(cwd, 'references.bib'), text('BibTeX', BIBTEX));
    writeNotebook(path, [prose(text('front matter', FRONT_MATTER)), prose(text('Markdown', MARKDOWN))]);
    await expectPageOrReason(seed);
  }
});

test('on a full disk, every earlier page of a site stays', async () => {
  const folder = join(cwd, 'full');
  const notebooks = (text, ...more) => [
    writeNotebook(join(folder, 'small.ipynb'), [prose(text)]),
    writeNotebook(join(folder, 'large.ipynb'), [prose(text), ...more]),
  ];
  const out = join(folder, 'site');
  const pages = () => readdirSync(out).map((name) => [name, readFileSync(join(out, name), 'utf8')]);
  await publish(notebooks('Old'), { out, saved: true });
  const before = pages();
  const args = [BOCHNER, 'publish', ...notebooks('New', code('1')), '--saved', '--out', out];
  expect(await nodeOnFullDisk(300, args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nothing was written'),
  });
  expect(pages()).toEqual(before);
});

test('Ctrl-C ends it, and leaves no copy of the data behind', async () => {
  const folder = join(cwd, 'interrupted');
  const cells = [
    code(
      "await require('bochner').sunspots();\nrequire('node:fs').writeFileSync('begun', '');\nawait new Promise(() => {});",
    ),
  ];
  writeNotebook(join(folder, 'slow.ipynb'), cells);
  mkdirSync(join(folder, 'tmp'));
  const env = { ...process.env, TMPDIR: join(folder, 'tmp') };
  const child = spawn(process.execPath, [BOCHNER, 'publish', 'slow.ipynb', '--out', 'site'], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  await vi.waitFor(() => readFileSync(join(folder, 'begun')), { timeout: 100_000 });
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(folder).sort()).toEqual(['begun', 'slow.ipynb', 'tmp']);
  expect(readdirSync(join(folder, 'tmp')).filter((name) => name.startsWith('.bochner'))).toEqual([]);
});
