import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/processes.js';

const markdown = new MarkdownIt();

/** GitHub's anchor for a heading. */
function anchorOf({ children }) {
  const text = children.map(({ content }) => content).join('');
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

/** The code blocks, code spans, link targets and anchors of a Markdown file. */
export function readPage(path) {
  const tokens = markdown.parse(readFileSync(path, 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    blocks: (language) =>
      tokens.filter(({ type, info }) => type === 'fence' && info === language).map(({ content }) => content),
    spans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    anchors: tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open').map(anchorOf),
  };
}

const manual = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

/** Each page as [its path from the root, its parts]. */
export const PAGES = ['README.md', ...manual.map((name) => `docs/${name}`)].map((name) => [
  name,
  readPage(join(ROOT, name)),
]);
