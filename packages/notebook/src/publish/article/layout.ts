// The frame of a page and of a site's index.
import { basename } from 'node:path';
import { installation } from '../../installation.js';
import type { Heading } from '../edition.js';
import { built, type Runtime } from '../runtime.js';
import { Html, joined, markup } from './html.js';
import { NO_PAGE, renderLine } from './markdown.js';
import { NO_ADDRESSES, sanitize, wordsOf } from './sanitize.js';
import type { Article } from './typeset.js';

/** Tells our pages from files that must not be overwritten. */
export const GENERATOR = '<meta name="generator" content="Bochner';

const POLICY = [
  "default-src 'none'",
  'img-src data: blob:',
  "style-src 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
];

export interface Site {
  title: string;
  description?: string;
  index: string;
}

/** A page, as an index lists it. Its title and description are text without tags. */
export interface Summary {
  name: string;
  title: Html;
  description: Html;
  picture?: string;
}

function frame(about: Omit<Summary, 'name'>, language: string, body: Html, runtime?: Runtime): string {
  return markup`<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${[...POLICY, ...(runtime?.policy ?? [])].join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${new Html(GENERATOR)} ${installation.version}">
<meta name="description" content="${about.description}">
<title>${about.title}</title>
<link rel="icon" href="data:,">
<style>${new Html(built('style.bundle.css'))}</style>
</head>
<body>
${body}
${new Html(runtime?.html ?? '')}
</body>
</html>
`.text;
}

function cards(pages: Summary[]): Html {
  const items = pages.map(
    ({ name, title, description, picture }) =>
      markup`<li><a href="${encodeURIComponent(name)}">${picture && markup`<img src="${picture}" alt="">`}<h2>${title}</h2><p>${description}</p></a></li>`,
  );
  return items.length > 0 ? markup`<ul class="cards">${items}</ul>` : markup``;
}

export function indexPage({ title, description = '' }: Site, pages: Summary[]): string {
  const lead = sanitize(renderLine(description, NO_PAGE), NO_ADDRESSES);
  const body = markup`<main class="index">
<header><h1>${title}</h1>${description && markup`<p class="lead">${lead}</p>`}</header>
${cards(pages)}
<footer><p>Made with Bochner ${installation.version}.</p></footer>
</main>`;
  return frame({ title: markup`${title}`, description: wordsOf(lead.text) }, 'en', body);
}

/** An ISO date in words. Any other is left as the author wrote it. */
function dateOf(given: string | undefined): Html {
  const iso = given && given !== 'today' ? given : new Date().toLocaleDateString('sv');
  if (!/^\d{4}-\d\d-\d\d$/.test(iso) || Number.isNaN(Date.parse(iso))) return markup`<span>${iso}</span>`;
  return markup`<time datetime="${iso}">${new Date(iso).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' })}</time>`;
}

interface Parts {
  name: string;
  heading: Heading;
  article: Article;
  runtime: Runtime;
  /** Files in base64 by their names, the notebook first. */
  downloads: Record<string, string>;
  site?: Site;
  listed: Summary[];
  isSaved: boolean;
  invitation?: string;
}

export function articlePage({
  name,
  heading,
  article,
  runtime,
  downloads,
  site,
  listed,
  isSaved,
  invitation,
}: Parts): string {
  const { description, authors, date, language } = heading;
  const links = Object.entries(downloads).map(
    ([file, base64]) =>
      markup`<a download="${basename(file)}" href="data:application/octet-stream;base64,${base64}">${file}</a>`,
  );
  const byline = [
    authors.length > 0 && markup`<span class="authors">${new Intl.ListFormat('en-GB').format(authors)}</span>`,
    dateOf(date),
  ];
  const body = markup`<main>
<header>
${site && name !== site.index && markup`<a class="home" href="${site.index}">${site.title}</a>`}
<h1>${article.title}</h1>
${description && markup`<p class="lead">${description}</p>`}
<p class="byline">${byline}</p>
${invitation && markup`<p class="invitation">${invitation}</p>`}
</header>
${article.contents}
<article>
${article.body}
${cards(listed.filter((other) => other.name !== name))}
</article>
<footer>
<p class="downloads">Download ${joined(links, ', ')}</p>
<p>Made with Bochner ${installation.version} on Node ${process.versions.node}${isSaved && ', from the outputs saved in the notebook'}.</p>
</footer>
</main>`;
  return frame(article.summary, language, body, runtime);
}
