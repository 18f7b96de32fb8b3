// A cell's outputs as readers may see them. Each keeps one form, and all its other MIME types and metadata stay behind.
import { isExplorer, toBundle } from '@bochner/views';
import type { Content } from '../protocol/wire.js';
import { textOf } from '../run/notebook-file.js';
import type { EditedCell } from './edition.js';
import { type Image, imageIn } from './images.js';
import type { LiveData } from './payload.js';
import type { Privacy } from './privacy.js';

export interface Picture {
  image?: Image;
  description: string;
  width?: number;
  height?: number;
}

export type PublicOutput =
  | { type: 'stdout' | 'stderr' | 'error' | 'text' | 'html' | 'markdown'; text: string }
  | { type: 'picture'; picture: Picture; live?: LiveData };

export type PublicCell = EditedCell & { outputs: PublicOutput[] };

const WIDGET = /^application\/vnd\.bochner\.(?:explorer|figure)\.v1\+json$/;
const TEXT_TYPES = {
  'text/html': 'html',
  'text/markdown': 'markdown',
  'text/latex': 'markdown',
  'text/plain': 'text',
} as const;

const pixels = (size: unknown): number | undefined =>
  typeof size === 'object' ? undefined : Number(size) || undefined;

function pictureOf(data: Content, metadata: unknown, privacy: Privacy): Picture | undefined {
  const image = imageIn(data, privacy);
  if (!image) return undefined;
  const { width, height } = ((metadata as Content | undefined)?.[image.type] ?? {}) as Content;
  return {
    image,
    description: privacy.output(textOf(data['text/plain'] ?? '')),
    width: pixels(width),
    height: pixels(height),
  };
}

/** An explorer knows what the notebook calls its data, and that may be a variable of a removed cell. */
function withPublicNames(value: unknown, privacy: Privacy): unknown {
  if (!isExplorer(value)) return value;
  const names = Object.entries(value.subject.names ?? {}).filter(([, name]) => privacy.isPublished(name));
  return { ...value, subject: { ...value.subject, names: Object.fromEntries(names) } };
}

async function publicDisplay(data: Content, metadata: unknown, privacy: Privacy): Promise<PublicOutput | undefined> {
  const type = Object.keys(data).find((name) => WIDGET.test(name));
  if (type) {
    const value = privacy.data(data[type]);
    // The saved image would still show a private label.
    const isIntact = JSON.stringify(value) === JSON.stringify(data[type]) && data['image/png'];
    const bundle = isIntact ? { data, metadata } : await toBundle(value);
    const picture = bundle && pictureOf(bundle.data, bundle.metadata, privacy);
    return {
      type: 'picture',
      picture: picture ?? { description: 'A figure' },
      live: { [type]: withPublicNames(value, privacy) },
    };
  }
  const picture = pictureOf(data, metadata, privacy);
  if (picture) return { type: 'picture', picture };
  const [mime, form] = Object.entries(TEXT_TYPES).find(([name]) => data[name]) ?? [];
  if (mime && form) return { type: form, text: privacy.output(textOf(data[mime])) };
  const json = data['application/json'];
  return json === undefined ? undefined : { type: 'text', text: JSON.stringify(privacy.data(json), null, 2) };
}

export async function publicOutputs(cell: EditedCell, outputs: Content[], privacy: Privacy): Promise<PublicOutput[]> {
  const kept: (PublicOutput | undefined)[] = [];
  for (const output of cell.output === 'removed' ? [] : outputs) {
    if (output.output_type === 'stream') {
      const type = output.name === 'stderr' ? 'stderr' : 'stdout';
      if (!cell.tags.includes(`remove-${type}`)) kept.push({ type, text: privacy.output(textOf(output.text)) });
    } else if (output.output_type === 'error') {
      // The frames of a traceback name the author's files and functions.
      kept.push({ type: 'error', text: privacy.output(`${output.ename}: ${output.evalue}`) });
    } else kept.push(await publicDisplay((output.data ?? {}) as Content, output.metadata, privacy));
  }
  return kept.filter((output) => output !== undefined);
}
