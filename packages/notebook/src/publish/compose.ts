// Makes one page: first takes out what readers may not see, then typesets what is left.
import { basename, dirname } from 'node:path';
import { EXPLORER_MIME_TYPE } from '@bochner/views';
import { type Site, articlePage, type Summary } from './article/layout.js';
import { typeset } from './article/typeset.js';
import { isReadersCode, pageCells, pageData } from './cargo.js';
import { downloadOf } from './download.js';
import type { EditedCell, Edition } from './edition.js';
import { attachImages } from './images.js';
import { naming } from './errors.js';
import { type PublicCell, publicOutputs } from './outputs.js';
import { Privacy } from './privacy.js';
import type { Run } from './recording.js';
import { runtimeOf } from './runtime.js';

export interface Settings {
  /** The page's file name. */
  name: string;
  isSaved: boolean;
  embed: readonly string[];
  /** The page of each notebook of the site, by its path. */
  links: Map<string, string>;
  site?: Site;
  log(line: string): void;
}

export interface Page extends Summary {
  /** The whole file, with a list of these other pages at the end of its text. */
  html(listed: Summary[]): string;
}

const INVITATION = 'The code on this page is live. Click any of it, change it, and run it here.';
const INVITATION_WITHOUT_DATA = 'You can change and run code here, except for cells whose data is not in the page.';

function privacyOf({ path, cells, heading }: Edition, run: Run): Privacy {
  const sources = (kept: EditedCell[]): string => kept.map(({ source }) => source).join('\n');
  return new Privacy({
    folder: dirname(path),
    environment: [...Object.entries(process.env), ...Object.entries(run.environment)] as [string, string][],
    code: sources(cells.filter(({ type }) => type === 'code')),
    published: `${heading.title}\n${sources(cells.filter(({ input }) => input !== 'removed'))}`,
  });
}

export async function composePage(draft: Edition, run: Run, settings: Settings): Promise<Page> {
  const { name, site, links, isSaved, embed } = settings;
  const said = new Set<string>();
  function log(line: string): void {
    if (!said.has(line)) settings.log(line);
    said.add(line);
  }
  const privacy = privacyOf(draft, run);
  const folder = dirname(draft.path);
  function logHidden(where: string): void {
    const tally = privacy.takeTally();
    if (tally) log(`hidden in ${where}: ${tally}`);
  }

  const cells: PublicCell[] = [];
  for (const [index, original] of draft.cells.entries()) {
    const isProse = original.type === 'markdown' && original.input !== 'removed';
    const cell = isProse ? await attachImages(original, { folder, privacy, log }) : original;
    const { source, caption, label } = cell;
    const words = cell.input === 'removed' ? { caption, label } : { source, caption, label };
    const outputs = await naming(
      `cell ${index + 1}`,
      publicOutputs(cell, run.notebook.cells[index].outputs ?? [], privacy),
    );
    if (outputs.some((output) => 'live' in output && EXPLORER_MIME_TYPE in output.live!))
      log(`in the page: all the data that the explorer in cell ${index + 1} was given`);
    cells.push({ ...cell, ...privacy.data(words, 'source'), outputs });
    logHidden(`cell ${index + 1}`);
  }
  const heading = privacy.data(draft.heading, 'source');
  const edition = { ...draft, heading, cells };

  const article = typeset(edition, { folder, links, privacy, log });
  const data = await pageData(draft, run, { embed, privacy, log });
  const isRunnable = cells.some(isReadersCode);
  const lacksData = isSaved || run.calls.some(({ cell, refusal }) => refusal && isReadersCode(cells[cell]));
  const invitation = isRunnable ? (lacksData ? INVITATION_WITHOUT_DATA : INVITATION) : undefined;
  const runtime = runtimeOf({ cells: pageCells(cells), widgets: article.widgets }, isRunnable ? data : undefined);
  const downloads = { [basename(draft.path)]: Buffer.from(downloadOf(edition)).toString('base64'), ...data.files };

  logHidden('the title, the references or the data');
  return {
    name,
    ...article.summary,
    html: (listed) => articlePage({ name, heading, article, runtime, downloads, site, listed, isSaved, invitation }),
  };
}
