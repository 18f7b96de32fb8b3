import { escapeHtml } from 'markdown-it/lib/common/utils.mjs';

/** Markup that is safe to put into a page. */
export class Html {
  constructor(readonly text: string) {}
}

type Part = Html | string | number | false | undefined | readonly Part[];

function written(part: Part): string {
  if (Array.isArray(part)) return part.map(written).join('');
  return part instanceof Html ? part.text : part === undefined || part === false ? '' : escapeHtml(String(part));
}

/** A template in which every value stays text, unless it is `Html`. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(strings.reduce((text, next, index) => text + written(parts[index - 1]) + next));
}

export function joined(parts: Part[], separator: string): Html {
  return new Html(parts.map(written).join(separator));
}
