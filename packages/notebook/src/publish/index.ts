export { withScratch, writeTogether } from './scratch.js';

/** The options of `publish`. */
export interface PublishOptions {
  /** The folder for the pages. */
  out: string;
  /** Files of the author's own that go into the pages, so that readers can run the cells that read them. */
  embed?: readonly string[];
  /** Use the saved outputs instead of running: of every notebook, or of those listed. */
  saved?: boolean | readonly string[];
  /** The title of a site of several notebooks. Default 'Notes'. */
  title?: string;
  /** The text under that title, as a line of Markdown. */
  description?: string;
  /** Receives what the author should read: progress, what was embedded or hidden, and warnings. */
  log?: (line: string) => void;
}

// The build bundles site.js with its libraries, so that users install only the parts that are used.
const BUNDLE = new URL('./site.bundle.js', import.meta.url).href;

/**
 * Runs each notebook and writes it as one self-contained page, with an index if there are several. Gives the paths
 * written. If any notebook fails, it throws and writes nothing.
 */
export async function publish(notebooks: readonly string[], options: PublishOptions): Promise<string[]> {
  const { publishSite }: typeof import('./site.js') = await import(BUNDLE);
  return publishSite(notebooks, options);
}
