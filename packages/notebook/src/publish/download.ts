import { KERNEL_SPEC, LANGUAGE_INFO } from '../installation.js';
import type { Content } from '../protocol/wire.js';
import type { Edition } from './edition.js';
import { SVG } from './images.js';
import type { PublicCell, PublicOutput } from './outputs.js';

const KEPT_TAGS = /^(?:(?:hide|remove)-(?:input|output|cell|stdout|stderr)|skip-execution|raises-exception)$/;
const MIME_TYPES = { text: 'text/plain', html: 'text/html', markdown: 'text/markdown' };

function storedOutput(output: PublicOutput): Content {
  const display = (data: Content, metadata = {}): Content => ({ output_type: 'display_data', data, metadata });
  switch (output.type) {
    case 'stdout':
    case 'stderr':
      return { output_type: 'stream', name: output.type, text: output.text };
    case 'error': {
      const [ename, ...rest] = output.text.split(': ');
      return { output_type: 'error', ename, evalue: rest.join(': '), traceback: [output.text] };
    }
    case 'picture': {
      const { image, description, width, height } = output.picture;
      const data = { ...output.live, 'text/plain': description };
      if (!image) return display(data);
      const stored = image.type === SVG ? Buffer.from(image.base64, 'base64').toString() : image.base64;
      return display({ ...data, [image.type]: stored }, { [image.type]: { width, height } });
    }
    default:
      return display({ [MIME_TYPES[output.type]]: output.text });
  }
}

function storedCell({ type, source, tags, attachments, caption, label, outputs }: PublicCell): Content {
  return {
    cell_type: type,
    metadata: { tags: [...new Set(tags)].filter((tag) => KEPT_TAGS.test(tag)), caption, label },
    source: source.replace(/^\n+/, ''),
    ...(type === 'code' ? { execution_count: null, outputs: outputs.map(storedOutput) } : { attachments }),
  };
}

/** The notebook that readers get. It is built from what the page shows, so nothing else can come along. */
export function downloadOf({ heading, cells }: Edition<PublicCell>): string {
  const { title, description, authors, date, language } = heading;
  const kept = [
    { cell_type: 'markdown', metadata: {}, source: `# ${title}` },
    ...cells.filter((cell) => cell.input !== 'removed' && cell.source.trim()).map(storedCell),
  ];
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
      lang: language,
    },
    cells: kept.map((cell, index) => ({ ...cell, id: `cell-${index + 1}` })),
  };
  return `${JSON.stringify(notebook)}\n`;
}
