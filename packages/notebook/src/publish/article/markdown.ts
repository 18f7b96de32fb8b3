// Markdown as Jupyter reads it, with references and figures. What must not pass the sanitiser waits in a slot.
import highlighter from 'highlight.js/lib/common';
import MarkdownIt, { type StateCore, type StateInline, type Token } from 'markdown-it';
import { formulas } from './formulas.js';
import { Html, markup } from './html.js';
import { imageAddresses } from './sanitize.js';

/** What the page does with the parts that reach beyond one cell. Each gives the markup to stand in their place. */
export interface Context {
  slot(html: Html): string;
  math(tex: string, isDisplay: boolean): string;
  /** Nothing, if this is no reference after all. */
  reference(text: string): string | undefined;
  /** Gives the heading's id. */
  heading(level: number, text: string, html: string): string;
  caption(text: string, label?: string): string;
}

const REFERENCE =
  /\\(?:eq)?ref\{[^}\n]+\}|\\cite[pt]?(?:\[[^\]\n]*\])?\{[^}\n]+\}|\[[^[\]]*?(?<![\w\\])-?@[^[\]]+\](?![([])|(?<![\w/])@\w(?:[\w:./-]*\w)?/y;
const FIGURE_LABEL = /^\s*\{#([\w:-]+)\}\s*$/;

export function highlight(code: string, language: string): Html {
  const isKnown = highlighter.getLanguage(language);
  return isKnown ? new Html(highlighter.highlight(code, { language, ignoreIllegals: true }).value) : markup`${code}`;
}

function references(state: StateInline, silent: boolean): boolean {
  REFERENCE.lastIndex = state.pos;
  // A silent call only asks how far a link's text reaches.
  const [text] = (!silent && REFERENCE.exec(state.src)) || [];
  const content = text && state.pos + text.length <= state.posMax && (state.env as Context).reference(text);
  if (!content) return false;
  state.push('html_inline', '', 0).content = content;
  state.pos += text.length;
  return true;
}

/** An image alone in its paragraph is a figure, if it has a title or a label. */
function figures({ tokens }: StateCore): void {
  tokens.forEach((token, index) => {
    const [image, after, ...others] = token.children ?? [];
    const label = after && FIGURE_LABEL.exec(after.content)?.[1];
    if (image?.type !== 'image' || tokens[index - 1]?.type !== 'paragraph_open' || others.length > 0) return;
    if (after ? !label : !image.attrGet('title')) return;
    tokens[index - 1].tag = tokens[index + 1].tag = 'figure';
    tokens[index + 1].meta = { caption: image.attrGet('title') ?? image.content, label };
    token.children = [image];
  });
}

function createParser(html: boolean): MarkdownIt {
  const parser = new MarkdownIt({ html, linkify: true, typographer: true }).disable('replacements');
  parser.linkify.set({ fuzzyLink: false });
  // The sanitiser judges addresses.
  parser.validateLink = () => true;
  parser.use(formulas);
  parser.inline.ruler.before('escape', 'references', references);
  parser.core.ruler.push('figures', figures);

  const { renderer } = parser;
  const rule = (
    name: string,
    write: (token: Token, context: Context, tokens: Token[], index: number) => string,
  ): void => {
    renderer.rules[name] = (tokens, index, _, context) => write(tokens[index], context, tokens, index);
  };
  rule('math_inline', ({ content }, context) => context.math(content, false));
  for (const name of ['math_block', 'math_inline_block', 'math_inline_bare_block'])
    rule(name, ({ content }, context) => context.math(content, true));
  rule('fence', ({ content, info }, context) => {
    const [language] = info.trim().split(/\s/);
    if (language === 'math') return context.math(content, true);
    return context.slot(markup`<pre class="code"><code>${highlight(content.trimEnd(), language)}</code></pre>`);
  });
  // The title is the page's only h1.
  const tagOf = ({ tag }: Token): string => (tag === 'h1' ? 'h2' : tag);
  rule('heading_open', (token, context, tokens, index) => {
    const { children, content } = tokens[index + 1];
    const words = children!.filter(({ type }) => !type.startsWith('link_'));
    const id = context.heading(Number(token.tag[1]), content, renderer.renderInline(words, parser.options, context));
    return markup`<${tagOf(token)} id="${id}">`.text;
  });
  rule('heading_close', (token) => `</${tagOf(token)}>\n`);
  rule('paragraph_close', ({ meta }, context, tokens, index) => {
    const caption = meta ? context.caption(meta.caption, meta.label) : '';
    return caption + renderer.renderToken(tokens, index, parser.options);
  });
  return parser;
}

const [prose, line] = [createParser(true), createParser(false)];

/** Markup that has yet to be sanitised. */
export function renderMarkdown(source: string, context: Context): string {
  return prose.render(source, context);
}

/** For a title or a caption, where a tag is text. */
export function renderLine(source: string, context: Context): string {
  return line.renderInline(source, context);
}

const nothing = (): string => '';
/** For reading a text without adding to the page. */
export const NO_PAGE: Context = {
  slot: nothing,
  math: (tex) => markup`${tex}`.text,
  reference: nothing,
  heading: nothing,
  caption: nothing,
};

export function imagesIn(source: string): string[] {
  return imageAddresses(renderMarkdown(source, NO_PAGE));
}
