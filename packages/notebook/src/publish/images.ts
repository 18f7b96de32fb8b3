// Turns the local images of a Markdown cell into attachments, so that page and download hold them and not their paths.
import { readFile } from 'node:fs/promises';
import { basename, extname, resolve } from 'node:path';
import type { Content } from '../protocol/wire.js';
import { textOf } from '../run/notebook-file.js';
import { imagesIn } from './article/markdown.js';
import type { EditedCell } from './edition.js';
import type { Privacy } from './privacy.js';

export const SVG = 'image/svg+xml';
const TYPES: Record<string, string> = {
  '.svg': SVG,
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
};
const PNG_SIGNATURE_BYTES = 8;
const PNG_NOTES = ['tEXt', 'zTXt', 'iTXt', 'eXIf'];

export interface Image {
  type: string;
  base64: string;
}

export const addressOf = ({ type, base64 }: Image): string => `data:${type};base64,${base64}`;

/** Programs note the path of the source in these chunks. */
function withoutNotes(png: Buffer): Buffer {
  const kept = [png.subarray(0, PNG_SIGNATURE_BYTES)];
  for (let at = PNG_SIGNATURE_BYTES, end; at + 12 <= png.length; at = end) {
    end = at + 12 + png.readUInt32BE(at);
    if (!PNG_NOTES.includes(png.toString('latin1', at + 4, at + 8))) kept.push(png.subarray(at, end));
  }
  return Buffer.concat(kept);
}

/** The image in a MIME bundle, in base64. A notebook stores SVG as text in outputs, and in base64 in attachments. */
export function imageIn(bundle: Content, privacy: Privacy): Image | undefined {
  const type = Object.values(TYPES).find((known) => bundle[known]);
  if (!type) return undefined;
  const text = textOf(bundle[type]);
  const bytes = Buffer.from(text, text.includes('<') ? 'utf8' : 'base64');
  const isPng = bytes.toString('latin1', 1, 4) === 'PNG';
  const cleaned = type === SVG ? Buffer.from(privacy.output(bytes.toString())) : isPng ? withoutNotes(bytes) : bytes;
  return { type, base64: cleaned.toString('base64') };
}

export function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The cell with each image that it shows as an attachment, and no other. */
export async function attachImages(
  cell: EditedCell,
  { folder, privacy, log }: { folder: string; privacy: Privacy; log(line: string): void },
): Promise<EditedCell> {
  let { source } = cell;
  const attachments: EditedCell['attachments'] = {};
  const addresses = [...new Set(imagesIn(source))].filter((address) => !/^(?:https?:|data:|\/\/)/i.test(address));
  for (const address of addresses) {
    const path = decoded(address).replace(/^(?:attachment:|file:\/\/)/, '');
    const isAttached = address.startsWith('attachment:');
    const type = TYPES[extname(path).toLowerCase()];
    const file = type && !isAttached ? await readFile(resolve(folder, path), 'base64').catch(() => '') : '';
    const image = imageIn(isAttached ? (cell.attachments[path] ?? {}) : { [type]: file }, privacy);
    if (!image) {
      log(`warning: there is no image ${path}`);
      continue;
    }
    if (!isAttached) log(`in the page: your image ${path}`);
    const name = `${Object.keys(attachments).length + 1}-${basename(path).replace(/[^\w.-]/g, '-')}`;
    attachments[name] = { [image.type]: image.base64 };
    for (const spelling of new Set([address, decoded(address)])) {
      source = source.replaceAll(spelling, (match, at: number, whole: string) =>
        /(?:\]\(\s*<?|\]:\s*<?|src\s*=\s*["']?)$/i.test(whole.slice(Math.max(0, at - 20), at))
          ? `attachment:${name}`
          : match,
      );
    }
  }
  return { ...cell, source, attachments };
}
