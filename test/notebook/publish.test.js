import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { publish } from '@bochner/notebook';
import { toBundle } from '@bochner/views';
import { FIGURE_MIME_TYPE } from '@bochner/views/figure';
import { plot, sunspots } from 'bochner';
import { beforeAll, describe, expect, test } from 'vitest';
import { code, prose, readPage, writeNotebook } from '../support/pages.js';
import { bochner, ROOT, temporaryFolder } from '../support/processes.js';

const cwd = temporaryFolder();
const out = join(cwd, 'site');
const printed = (text) => ({ outputs: [{ output_type: 'stream', name: 'stdout', text }] });

/** Publishes from saved outputs, which needs no kernel. */
async function typeset(cells, metadata) {
  const said = [];
  const notebook = writeNotebook(join(cwd, 'note.ipynb'), cells, metadata);
  const [path] = await publish([notebook], { out, saved: true, log: (line) => said.push(line.trim()) });
  return { ...readPage(path), said };
}

const words = (html) => html.replace(/<[^>]*>/g, '');

describe('the article', () => {
  test('has its title, authors, date, contents and versions', async () => {
    const { text, html } = await typeset([
      prose(
        '---\nauthors: [Ada Lovelace, Émilie du Châtelet]\ndate: 2024-03-09\n---\n# On *tides*\n\nIntro.\n\n## One\n\n### Deeper',
      ),
      prose('## One\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n```python\nimport numpy\n```'),
    ]);
    expect(text).toContain('<title>On tides</title>');
    expect(text).toContain('<h1>On <em>tides</em></h1>');
    expect(words(text)).toContain('Ada Lovelace and Émilie du Châtelet9 March 2024');
    expect([...text.matchAll(/<li[^>]*><a href="#([^"]*)"/g)].map(([, id]) => id)).toEqual(['One', 'Deeper', 'One-2']);
    expect(text).toContain('<td>2</td>');
    expect(text).toContain('<span class="hljs-keyword">import</span> numpy');
    expect(text).toContain(
      `Bochner ${JSON.parse(readFileSync(join(ROOT, 'package.json'))).version} on Node ${process.versions.node}`,
    );
    expect(html).not.toContain('<script');
  });

  test('numbers equations, and refers forward to them', async () => {
    const { text, said } = await typeset([
      prose('By \\eqref{b} and $\\eqref{a}$. It costs $5 or $6, the $n$th time. $\\newcommand{\\R}{\\mathbb R}$'),
      prose(
        '$$ x_1 * y_2 * z \\in \\R \\label{a} $$\n\n\\begin{align}\na &= b \\label{b} \\\\\nc &< d\n\\end{align}\n\n$\\nosuch$ \\eqref{c}',
      ),
    ]);
    const digitsOf = (label) => new RegExp(`href="#mjx-eqn%3A${label}".*?data-c="3(\\d)"`).exec(text)[1];
    expect([digitsOf('a'), digitsOf('b')]).toEqual(['1', '2']);
    expect(text).toMatch(/id="mjx-eqn:a"[^]*id="mjx-eqn:b"/);
    expect(text).toContain('It costs $5 or $6, the <span class="math" role="math" aria-label="n">');
    expect(said.filter((line) => line.startsWith('warning'))).toEqual([
      'warning: Undefined control sequence \\nosuch, in \\nosuch',
      'warning: No equation has this label, in \\eqref{c}',
    ]);
  });

  test('keeps the text that follows a display, in each way of writing one', async () => {
    const { text, said } = await typeset([
      prose(
        '$$a$$, where\nit is so.\n\n$$\nb\n+ c $$ and on.\n\n> $$d\n> - e$$ \n\n$$f$$ {#eq-f}\n\n@eq-f has \\\\(g\\\\). \\\\[h\\\\]\n\n$$ alone\n\nThe end.',
      ),
    ]);
    const formulas = Array.from(text.matchAll(/aria-label="([^"]*)"/g), ([, tex]) => tex);
    expect(formulas).toEqual(['a', 'b\n+ c', 'd\n- e', 'f\\label{eq-f}', 'g', 'h']);
    expect(words(text)).toMatch(/, where\nit is so\.\s*and on\.\s*Equation\s has \.\s*\$\$ alone\s*The end\./);
    expect(text).toContain('href="#mjx-eqn%3Aeq-f"');
    expect(said.filter((line) => line.startsWith('warning'))).toEqual([]);
  });

  test('cites from BibTeX, and lists only what it cites', async () => {
    writeFileSync(
      join(cwd, 'works.bib'),
      `\ufeff% From ann@example.org\n@Article{yule, author = {Yule, George Udny}, title = {Periodicities in {W}olfer's numbers}, journal = {Phil. Trans. A},
         volume = 226, pages = {267--298}, year = 1927, doi = {10.1098/rsta.1927.0007}, file = {/home/ann/yule.pdf}}\r
       @inproceedings{ntk, author = {Arthur Jacot and Franck Gabriel and Cl{\\'e}ment Hongler}, title = {Neural tangent kernel},
         booktitle = {NeurIPS}, year = {2018}}
       @book{unread, author = {Nobody}, title = {Unread}, year = 2000}`,
    );
    const { text, said } = await typeset(
      [prose('@yule began [see @ntk, p. 3; -@yule], \\cite{ntk}. Write to a@yule.org or @someone. [@lost]')],
      { bibliography: 'works.bib' },
    );
    expect(words(text)).toContain(
      'Yule (1927) began (see Jacot et al., 2018, p. 3; 1927), (Jacot et al., 2018). Write to a@yule.org or @someone.',
    );
    expect(words(text)).toContain('Jacot, A., Gabriel, F. and Hongler, C. (2018). Neural tangent kernel. NeurIPS.');
    expect(words(text)).toContain('Phil. Trans. A, 226, 267–298. doi.org/10.1098/rsta.1927.0007');
    expect(text).not.toMatch(/Unread|yule\.pdf/);
    expect(said).toContain('warning: the bibliography has no entry lost');
  });

  test('names a technical report, and refuses abbreviations that expand without end', async () => {
    const cite = (bibtex) => {
      writeFileSync(join(cwd, 'strings.bib'), `${bibtex}@techreport{a, author = {Yule, G.}, title = s2, year = 1927}`);
      return typeset([prose('@a')], { bibliography: 'strings.bib' });
    };
    const doubling = (count) =>
      `@string{s0 = "Ab"}${Array.from({ length: count }, (_, k) => `@string{s${k + 1} = s${k} # s${k}}`).join('')}`;
    expect(words((await cite(doubling(2))).text)).toMatch(/abababab\. Technical report/i);
    await expect(cite(doubling(28))).rejects.toThrow('expand past the limit');
  });

  test('holds its images, and numbers its figures', async () => {
    const svg = (label) => `<svg xmlns="http://www.w3.org/2000/svg"><text>${label}</text></svg>`;
    mkdirSync(join(cwd, 'my images'));
    writeFileSync(join(cwd, 'my images/a.svg'), svg('local'));
    writeFileSync(join(cwd, 'notes.txt'), 'not an image');
    const attachments = {
      'b.svg': { 'image/svg+xml': btoa(svg('attached')) },
      'c.svg': { 'image/svg+xml': btoa(svg('deleted')) },
    };
    const { text, everything, download, said } = await typeset([
      prose(
        'See @fig-out.\n\n![x](my%20images/a.svg "A *local* one")\n\n<img src="attachment:b.svg" width="80"> ![](notes.txt) ![far](https://example.org/a.png)',
        [],
        { attachments },
      ),
      code('//| label: fig-out\n//| fig-cap: An output\n1', [], printed('1')),
    ]);
    expect(words(text)).toMatch(/See Figure\s2\.[^]*Figure 1\. A local one[^]*Figure 2\. An output/);
    expect(text.match(/<img [^>]*src="[^"]*/g).map((tag) => tag.split('"').at(-1))).toEqual(
      Array(2).fill('data:image/svg+xml'),
    );
    expect(everything).toMatch(/>local<[^]*>attached</);
    expect(everything).not.toMatch(/deleted|not an image/);
    expect(download.cells[1].source).toContain('![x](attachment:1-a.svg');
    expect(said).toEqual(
      expect.arrayContaining(['in the page: your image my images/a.svg', 'warning: there is no image notes.txt']),
    );
  });

  test('folds what is hidden, and has nothing of what is removed', async () => {
    const { text, everything, download } = await typeset([
      prose('# GONE-title', ['remove-cell']),
      code('const GONE = 1; const kept = 2;', ['Remove_Cell'], printed('GONE-1')),
      code('"GONE-2"', ['remove-input'], printed('shown-2')),
      code('kept', ['remove-output'], printed('GONE-3')),
      code('//| include: false\n"GONE-4"', [], printed('GONE-5')),
      code('"folded-1"', ['hide-input'], printed('shown-3')),
      code('0', ['hide-output'], printed('folded-2')),
      { cell_type: 'raw', source: 'GONE-6', metadata: {} },
    ]);
    expect(everything).not.toContain('GONE');
    expect(text.match(/<details[^]*?<\/details>/g).map((html) => words(html).replace('\n', ''))).toEqual([
      'Code&quot;folded-1&quot;',
      'Outputfolded-2',
    ]);
    expect(text).toMatch(/shown-2[^]*shown-3/);
    expect(download.cells.map((cell) => cell.source)).toEqual(['# note', 'kept', '"folded-1"', '0']);
  });

  test('knows which variables a removed cell sets, also through functions', async () => {
    const { cells } = await typeset([
      code(`import { random, plot } from 'bochner';
        const source = random(1), list = [1], box = { n: 0 }, fit = { peak: () => 1 }, kept = [2];
        let count = 0;
        const noise = () => source.normal(), draw = () => noise(), read = () => count, square = (x) => x * x;
        function grow(values) { values.push(0); }`),
      code(
        'const own = draw() + square(2); count++; box.n = 1; grow(list); console.log(kept); plot(kept); fit.peak()',
        ['remove-cell'],
      ),
    ]);
    expect(cells.cells[1].sets.sort()).toEqual(['box', 'count', 'draw', 'grow', 'list', 'noise', 'read', 'source']);
  });

  test.each([
    ['const other = list; other.push(1);', 'box held list'],
    ['held.push(1);', 'box held list'],
    ['box.inner[0] = 2;', 'box held list'],
    ['const { inner } = box; inner.length = 0;', 'box held list'],
    ['for (const row of rows) row[0] = 0;', 'rows'],
    ['const sizes = rows.map((row) => row.push(1));', 'rows'],
    ['const size = grow(rows.at(0));', 'rows'],
    ['first().push(1);', 'first rows'],
    ['const both = [rows, kept]; both[1].pop();', 'kept rows'],
    ['Object.assign(kept, [5]);', 'kept'],
    ['const copy = [...kept]; copy.sort(); const row = kept.slice(); row[0] = 1;', ''],
    ['let other = list; other = kept; const size = list.length;', ''],
  ])('knows what a removed cell changes under another name: %s', async (removed, changed) => {
    const { cells } = await typeset([
      code(`const list = [1], box = { inner: list }, held = list, rows = [[1]], kept = [2], count = list.length;
        function grow(values) { return values.push(0); }
        ${removed.includes('first') ? 'const first = () => rows[0];' : ''}`),
      code(removed, ['remove-cell']),
    ]);
    expect(cells.cells[1].sets.sort().join(' ')).toBe(changed);
  });

  test('offers the notebook with the outputs that the page shows', async () => {
    const { data, metadata } = await toBundle(await sunspots());
    const error = { output_type: 'error', ename: 'RangeError', evalue: 'a: b', traceback: ['at /home/ann/a.ts'] };
    const outputs = [
      ...printed('wrote /home/ann/a.csv').outputs,
      { output_type: 'display_data', data, metadata },
      error,
    ];
    const { download } = await typeset([code('1', [], { outputs }), code('2', ['remove-output'], printed('GONE'))]);
    const shown = Object.fromEntries(Object.entries(data).filter(([type]) => !type.includes('vegalite')));
    expect(download.cells[1].outputs).toEqual([
      { output_type: 'stream', name: 'stdout', text: 'wrote …/a.csv' },
      { output_type: 'display_data', data: JSON.parse(JSON.stringify(shown)), metadata },
      { ...error, traceback: ['RangeError: a: b'] },
    ]);
    expect(download.cells[2].outputs).toEqual([]);
  });

  test('cuts the paths of saved outputs and of code to their last name', async () => {
    const log = `wrote ${cwd}/more/a.csv at 3 MB/s, /home/ann/b.csv, C:\\Users\\Ann\\c.csv, file:///Users/ann and ${process.execPath}`;
    const { text, download } = await typeset([code("read('/home/ann/study/d.csv', /home/g)", [], printed(log))]);
    expect(text).toContain(`wrote more/a.csv at 3 MB/s, …/b.csv, …/c.csv, … and …/${basename(process.execPath)}`);
    expect(download.cells[1].source).toBe("read('…/d.csv', /home/g)");
  });

  test('leaves alone code and words that only look private', async () => {
    const source =
      "const a = s.split(/usr/g), b = x /tmp/ y, url = 'https://example.org/home/ann/x'; // a/usr/lib\nconst tokenizer = 'whitespace';";
    const said = 'unit root, 1/2/3, and/or, m/s/s, 0.5 /year';
    const tex = '$K:\\mathcal X \\to \\mathbb R$';
    const { text, cells, download } = await typeset([code(source, [], printed(said)), prose(tex)]);
    expect(download.cells[2].source).toBe(tex);
    expect(cells.cells[0].source).toBe(source);
    expect(text).toContain(said);
  });
});

describe('a notebook that runs', () => {
  const env = { LAB_TOKEN: 'tok3n-PRIVATE-1', WARD: 'PRIVATEward', ARCHIVE: 'host.PRIVATE.example' };
  let page, stdout;

  beforeAll(async () => {
    const table = (name) => writeFileSync(join(cwd, name), `t,${name[0]}\n0,1\n1,3\n2,2\n3,5\n`);
    ['open.csv', 'mine.csv'].forEach(table);
    const metadata = { papermill: { input_path: '/home/PRIVATE/x.ipynb' } };
    const cells = [
      code("import * as b from 'bochner';\nconst years = await b.sunspots();"),
      code(
        "const apiKey = 'PRIVATE-key-2';\nprocess.env.LATER = 'set-PRIVATE-later';\nconst PRIVATE = await b.co2();",
        ['remove-cell'],
      ),
      code(`await b.readSeries('open.csv');\nawait b.readSeries(${JSON.stringify(join(cwd, 'mine.csv'))});\n0`),
      code("console.log(process.cwd(), process.execPath, apiKey, 'ghp_' + 'A1'.repeat(18), process.env)"),
      code("b.plot(years, { title: [process.env.LAB_TOKEN, process.env.WARD, process.cwd()].join(' ') })"),
      code("require('node:fs').readFileSync(process.cwd() + '/absent.txt')", ['raises-exception']),
      code(
        'await b.mnist({ testSize: 2, trainSize: 3 });\n(await b.mnist({ trainSize: 5000, testSize: 0 })).train.x.shape',
      ),
      code('b.explore(PRIVATE)', ['remove-input']),
    ];
    cells[0].metadata.origin = 'PRIVATE';
    writeNotebook(join(cwd, 'run.ipynb'), cells, metadata);
    const result = await bochner(['publish', 'run.ipynb', '--out', 'site', '--embed', 'open.csv'], { cwd, env });
    expect(result).toMatchObject({ code: 0, stderr: '' });
    [page, stdout] = [readPage(join(out, 'run.html')), result.stdout];
  });

  test('lets out no path, token or value of the environment', () => {
    for (const secret of ['PRIVATE', 'ghp_A1', cwd, encodeURI(cwd), process.execPath, ROOT, process.env.PATH])
      expect(page.everything).not.toContain(secret);
    expect(page.text).toContain("ENOENT: no such file or directory, open 'absent.txt'");
    expect(page.cells.cells[2].source).toContain('readSeries("mine.csv")');
    expect(stdout).toMatch(/hidden in cell 4: \d+ tokens, \d+ environment values, \d+ paths/);
  });

  test('draws a figure again without its private title', async () => {
    const { data } = await toBundle(plot(await sunspots(), { title: '[hidden] [hidden] …' }));
    expect(page.cells.widgets[0][FIGURE_MIME_TYPE].title).toBe('[hidden] [hidden] …');
    expect(page.html.includes(data['image/png'])).toBe(true);
  });

  test('carries what its published cells loaded, and only the files that were asked for', () => {
    expect(Object.keys(page.data.calls).sort()).toEqual([
      'mnist({"testSize":2,"trainSize":3})',
      'readSeries("open.csv")',
      'sunspots()',
    ]);
    expect(Object.keys(page.data.files)).toEqual(['open.csv']);
    expect(stdout).toContain('in the page: your file open.csv');
    expect(stdout).toContain('not in the page: mine.csv');
    expect(page.text).toContain('except for cells whose data is not in the page');
    expect(stdout).toMatch(/not in the page: the result of mnist.*5000.*over 20/);
  });

  test('names a failing cell, and leaves the earlier pages', async () => {
    const [before, names] = [readFileSync(join(out, 'run.html'), 'utf8'), readdirSync(out)];
    writeNotebook(join(cwd, 'run.ipynb'), [prose('# New'), code('JSON.parse("{")')]);
    const { code: status, stderr } = await bochner(['publish', 'run.ipynb', '--out', 'site'], { cwd });
    expect(status).toBe(1);
    expect(stderr).toMatch(/run.ipynb: cell 2 \(JSON.parse.*failed.\nSyntaxError/);
    expect(readFileSync(join(out, 'run.html'), 'utf8') === before).toBe(true);
    expect(readdirSync(out)).toEqual(names);
  });
});

describe('a site', () => {
  const first = writeNotebook(join(cwd, 'first note.ipynb'), [
    prose('# First\n\nSee [the other](more/second.ipynb#Part).'),
  ]);
  const second = writeNotebook(join(cwd, 'more/second.ipynb'), [
    prose('# Second\n\nAbout tides. So $x \\sim y$.\n\n## Part'),
  ]);

  test('has an index, and links between its pages', async () => {
    const paths = await publish([first, second], {
      out,
      saved: true,
      title: 'Sea notes',
      description: '[<b>](a.html)',
    });
    expect(paths).toEqual(['first note.html', 'second.html', 'index.html'].map((name) => join(out, name)));
    expect(readFileSync(paths[2], 'utf8')).toMatch(
      /Sea notes[^]*<a href="a.html">&lt;b&gt;<[^]*href="first%20note.html"[^]*Second<\/h2><p>About tides.<\/p>/,
    );
    expect(readPage(paths[0]).text).toMatch(/href="index.html">Sea notes[^]*href="second.html#Part"/);
  });

  test('takes a notebook named index as its front page', async () => {
    const front = writeNotebook(join(cwd, 'index.ipynb'), [prose('# Welcome')]);
    const paths = await publish([front, second], { out, saved: true });
    expect(paths).toHaveLength(2);
    expect(readPage(paths[0]).text).toMatch(/<h1>Welcome[^]*href="second.html"/);
  });

  test('refuses what it cannot do before it runs or writes anything', async () => {
    const fresh = join(cwd, 'fresh');
    const twin = writeNotebook(join(cwd, 'other/second.ipynb'), []);
    const unlisted = writeNotebook(join(cwd, 'unlisted.ipynb'), [], { bibliography: 'lost.bib' });
    writeFileSync(join(cwd, 'second.html'), 'my own page');
    await expect(publish([second, twin], { out: fresh })).rejects.toThrow('two pages would be named second.html');
    await expect(publish([second], { out: cwd })).rejects.toThrow('was not made by Bochner');
    await expect(publish([second], { out: fresh, embed: ['lost.csv'] })).rejects.toThrow('no file lost.csv');
    await expect(publish([second, unlisted], { out: fresh })).rejects.toThrow('the bibliography lost.bib');
    await expect(publish([second], { out: fresh, run: false })).rejects.toThrow("unknown option 'run'");
    expect(existsSync(fresh)).toBe(false);
  });
});
