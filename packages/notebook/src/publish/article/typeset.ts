// The text of a page: its cells as markup.
import { resolve } from 'node:path';
import { type Edition, type Visibility, withoutOptions } from '../edition.js';
import { addressOf, decoded } from '../images.js';
import type { Picture, PublicCell, PublicOutput } from '../outputs.js';
import type { LiveData } from '../payload.js';
import type { Privacy } from '../privacy.js';
import { Bibliography } from './bibliography.js';
import { CrossReferences } from './cross-references.js';
import { Html, joined, markup } from './html.js';
import type { Summary } from './layout.js';
import { highlight, NO_PAGE, renderLine, renderMarkdown } from './markdown.js';
import { type Addresses, sanitize, wordsOf } from './sanitize.js';

interface Surroundings {
  folder: string;
  links: Map<string, string>;
  privacy: Privacy;
  log(line: string): void;
}

export interface Article {
  title: Html;
  contents: Html;
  body: Html;
  widgets: LiveData[];
  summary: Omit<Summary, 'name'>;
}

// A summary is plain text, so it ends before the first sentence that has TeX in it.
const FROM_TEX_ON = /(?:^|(?<=[.?!] ))[^.?!]*\\[a-z][^]*/i;

function addressesOf({ attachments }: PublicCell, { folder, links, log }: Surroundings): Addresses {
  return {
    image(source) {
      if (/^data:image\//i.test(source)) return source;
      if (/^(?:https?:)?\/\//i.test(source))
        log(`warning: ${source} is left as a link, since the page fetches nothing`);
      const [image] = Object.entries(attachments[source.replace(/^attachment:/, '')] ?? {});
      return image && addressOf({ type: image[0], base64: String(image[1]) });
    },
    link(target) {
      if (/^(?:[a-z][\w+.-]*:|#|\/\/)/i.test(target)) return target;
      const [, path, fragment] = /^([^#]*)([^]*)$/.exec(target)!;
      const page = links.get(resolve(folder, decoded(path)));
      if (!page) log(`warning: the link to ${decoded(path)} leads out of the published pages`);
      return page ? encodeURIComponent(page) + fragment : target;
    },
  };
}

function folded(visibility: Visibility, what: string, content: Html): Html {
  if (visibility === 'removed') return markup``;
  return visibility === 'shown'
    ? content
    : markup`<details class="folded"><summary>${what}</summary>${content}</details>`;
}

function pictureOf({ image, description, width, height }: Picture): Html {
  if (!image) return markup`<p>${description}</p>`;
  return markup`<img src="${addressOf(image)}" alt="${description}"${width && height && markup` width="${width}" height="${height}"`}>`;
}

function contentsOf(headings: CrossReferences['headings']): Html {
  const top = Math.min(...headings.map(({ level }) => level));
  const items = headings
    .filter(({ level }) => level <= top + 1)
    .map(
      ({ level, id, html }) =>
        markup`<li${level > top && markup` class="minor"`}><a href="#${encodeURIComponent(id)}">${html}</a></li>`,
    );
  return items.length < 2
    ? markup``
    : markup`<nav class="contents" aria-label="Contents"><b>Contents</b><ol>${items}</ol></nav>`;
}

function summaryOf({ heading, cells }: Edition<PublicCell>): Article['summary'] {
  const opening = cells.find(({ type, input, source }) => type === 'markdown' && input === 'shown' && source.trim());
  const paragraph = /<p>[^]*?<\/p>/.exec(renderMarkdown(opening?.source ?? '', NO_PAGE))?.[0] ?? '';
  const outputs = cells.flatMap((cell) => (cell.output === 'shown' ? cell.outputs : []));
  const image = outputs.find((output) => output.type === 'picture')?.picture.image;
  return {
    title: heading.isMarkdown ? wordsOf(renderLine(heading.title, NO_PAGE)) : markup`${heading.title}`,
    description: heading.description ? markup`${heading.description}` : wordsOf(paragraph.replace(FROM_TEX_ON, '')),
    picture: image && addressOf(image),
  };
}

export function typeset(edition: Edition<PublicCell>, surroundings: Surroundings): Article {
  const { heading, works, cells } = edition;
  const bibliography = new Bibliography(works);
  const page = new CrossReferences(bibliography, surroundings.log);
  const widgets: LiveData[] = [];
  let codeCells = 0;

  function output(shown: PublicOutput, addresses: Addresses): Html {
    if (shown.type === 'picture') {
      const widget = shown.live && markup` data-widget="${widgets.push(shown.live) - 1}"`;
      return markup`<div class="picture"${widget}>${pictureOf(shown.picture)}</div>`;
    }
    if (shown.type !== 'html' && shown.type !== 'markdown')
      return markup`<pre class="${shown.type}">\n${shown.text.trimEnd()}</pre>`;
    const html =
      shown.type === 'html' ? shown.text.replace(/<style[^]*?<\/style>/gi, '') : renderMarkdown(shown.text, page);
    return markup`<div class="prose">${sanitize(html, addresses)}</div>`;
  }

  function section(cell: PublicCell): Html {
    const addresses = addressesOf(cell, surroundings);
    if (cell.type !== 'code') {
      if (cell.input === 'removed' || !cell.source.trim()) return markup``;
      return folded(
        cell.input,
        'More',
        markup`<div class="prose">${sanitize(renderMarkdown(cell.source, page), addresses)}</div>`,
      );
    }
    const index = codeCells++;
    const source = cell.input === 'removed' ? '' : withoutOptions(cell.source);
    if (!source && cell.outputs.length === 0) return markup``;
    const input = markup`<div class="input"><pre class="code"><code>${highlight(source, 'typescript')}</code></pre></div>`;
    const outputs = markup`<div class="outputs">${cell.outputs.map((shown) => output(shown, addresses))}</div>`;
    const caption = cell.caption && cell.outputs.length > 0 && new Html(page.caption(cell.caption, cell.label));
    const result = caption ? markup`<figure>${outputs}${caption}</figure>` : outputs;
    return markup`<section class="cell" data-cell="${index}">${folded(cell.input, 'Code', input)}${folded(cell.output, 'Output', result)}</section>`;
  }

  const title = heading.isMarkdown ? page.line(heading.title) : markup`${heading.title}`;
  const sections = cells.map(section);
  const entries = bibliography.entries().map(({ text }) => new Html(surroundings.privacy.source(text)));
  if (entries.length > 0) {
    const isHeaded = /^(?:References|Bibliography)$/i.test(page.headings.at(-1)?.id ?? '');
    const level = Math.min(2, ...page.headings.map((other) => other.level));
    if (!isHeaded)
      sections.push(
        markup`<div class="prose"><h2 id="${page.heading(level, 'References', 'References')}">References</h2></div>`,
      );
    sections.push(markup`<ul class="references">${entries}</ul>`);
  }
  const { glyphs, fill } = page.finish();
  return {
    title: fill(title),
    contents: fill(contentsOf(page.headings)),
    body: fill(joined([glyphs, ...sections], '\n')),
    widgets,
    summary: summaryOf(edition),
  };
}
