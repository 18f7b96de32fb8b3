// Finds the formulas in Markdown, by a plugin and by rules for where that differs from Jupyter.
import mathPlugin from '@vscode/markdown-it-katex';
import type { default as MarkdownIt, StateBlock, StateInline } from 'markdown-it';

const TIGHT_FORMULA = /(?<!\$)\$(?!\s)((?:\\.|[^$\\`\n])+)(?<!\s)\$(?![\d$])/y;
const BRACKETED_FORMULA = /\\\\(?:\(([^]{1,10000}?)\\\\\)|\[([^]{1,10000}?)\\\\\])/y;
const EQUATION_LABEL = /^\s*(?:\{#(eq[-:][\w:-]+)\})?\s*/;

/** The plugin wants a formula to stand apart from words, and Jupyter also reads `$n$th`. */
function formulaInWord(state: StateInline, silent: boolean): boolean {
  TIGHT_FORMULA.lastIndex = state.pos;
  const [whole, tex] = TIGHT_FORMULA.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  if (!silent) state.push('math_inline', 'math', 0).content = tex;
  state.pos += whole.length;
  return true;
}

/** Jupyter's \\(…\\) and \\[…\\]. */
function bracketedFormula(state: StateInline, silent: boolean): boolean {
  BRACKETED_FORMULA.lastIndex = state.pos;
  const [whole, inline, display] = BRACKETED_FORMULA.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  if (!silent) state.push(inline ? 'math_inline' : 'math_block', 'math', 0).content = inline ?? display;
  state.pos += whole.length;
  return true;
}

/** The plugin loses text if anything follows the closing $$ on its line, be it a full stop or a label. */
function display(state: StateBlock, first: number, end: number): boolean {
  const lineAt = (line: number): string => state.src.slice(state.bMarks[line] + state.tShift[line], state.eMarks[line]);
  if (!lineAt(first).startsWith('$$')) return false;
  const paragraph = (line: number): boolean => state.md.block.ruler.getRules('').at(-1)!(state, line, end, false);
  const lines = [lineAt(first).slice(2)];
  while (!lines.at(-1)!.includes('$$') && first + lines.length < end) lines.push(lineAt(first + lines.length));
  const [text, last] = [lines.join('\n'), first + lines.length - 1];
  const closing = text.indexOf('$$');
  if (closing < 0) return paragraph(first);
  const [skipped, label] = EQUATION_LABEL.exec(text.slice(closing + 2))!;
  state.push('math_block', 'math', 0).content = text.slice(0, closing) + (label ? `\\label{${label}}` : '');
  const rest = text.length - closing - 2 - skipped.length;
  state.line = last + 1;
  if (rest === 0) return true;
  [state.bMarks[last], state.tShift[last]] = [state.eMarks[last] - rest, 0];
  return paragraph(last);
}

export function formulas(parser: MarkdownIt): void {
  const plugin = (mathPlugin as unknown as { default?: typeof mathPlugin }).default ?? mathPlugin;
  parser.use(plugin as never, { enableBareBlocks: true, enableMathBlockInHtml: true, enableMathInlineInHtml: true });
  parser.inline.ruler.before('escape', 'formula in a word', formulaInWord);
  parser.inline.ruler.before('escape', 'bracketed formula', bracketedFormula);
  parser.block.ruler.before('math_block', 'display', display);
}
