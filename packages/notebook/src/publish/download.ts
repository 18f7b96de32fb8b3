import { KERNEL_SPEC, LANGUAGE_INFO } from '../installation.js';
import type { Edition } from './edition.js';

const KEPT_TAGS = /^(?:(?:hide|remove)-(?:input|output|cell|stdout|stderr)|skip-execution|raises-exception)$/;

/** The notebook that readers get. It is built from what the page shows, so no other metadata and no output can come along. */
export function downloadOf({ heading, cells }: Edition): string {
  const { title, description, authors, date } = heading;
  const opening = {
    type: 'markdown',
    source: `# ${title}`,
    tags: [],
    attachments: {},
    caption: undefined,
    label: undefined,
  };
  const kept = [opening, ...cells.filter((cell) => cell.input !== 'removed' && cell.source.trim())];
  const notebook = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {
      kernelspec: KERNEL_SPEC,
      language_info: LANGUAGE_INFO,
      title,
      description,
      authors: authors.map((name) => ({ name })),
      date,
    },
    cells: kept.map(({ type, source, tags, attachments, caption, label }, index) => ({
      cell_type: type,
      id: `cell-${index + 1}`,
      metadata: { tags: [...new Set(tags)].filter((tag) => KEPT_TAGS.test(tag)), caption, label },
      source: source.replace(/^\n+/, ''),
      ...(type === 'code' ? { execution_count: null, outputs: [] } : { attachments }),
    })),
  };
  return `${JSON.stringify(notebook, null, 1)}\n`;
}
