// Data that may not ship with the package: read from the user's folder or the cache, or else downloaded once.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { homeFolder, removeAbandonedWrites, writeAtomically } from '@bochner/numerics/node';

export interface OutsideFile {
  /** Its place under `BOCHNER_DATA`, the cache and `BOCHNER_MIRROR`. */
  folder: string;
  name: string;
  url: string;
  sha256: string;
}

const TIMEOUT_MS = 60_000;
const MAX_BYTES = 2 ** 24;

/** Line ends do not count, since git changes them in a clone on Windows. */
function isIntact(text: string, { sha256 }: OutsideFile): boolean {
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex') === sha256;
}

function readIfPresent(caller: string, path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') return undefined;
    throw new Error(`${caller}: cannot read ${path} (${cause.message}).`, { cause });
  });
}

async function download(url: string, file: OutsideFile): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > MAX_BYTES) break;
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  if (!isIntact(text, file)) throw new Error('what came does not have the published checksum');
  return text;
}

/** Each writer renames a whole file of its own into place, so several processes may do this at once. */
async function keep(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  removeAbandonedWrites(dirname(path));
  writeAtomically(path, text);
}

/** The text of `file`, checked against its checksum wherever it comes from. */
export async function outsideText(caller: string, file: OutsideFile): Promise<{ text: string; warnings: string[] }> {
  const { BOCHNER_DATA: data, BOCHNER_MIRROR: mirror } = process.env;
  const own = data ? resolve(data, file.folder, file.name) : undefined;
  const given = own && (await readIfPresent(caller, own));
  if (given !== undefined) {
    if (isIntact(given, file)) return { text: given, warnings: [] };
    throw new Error(
      `${caller}: ${own} is not the published file, since its checksum differs. Replace it with ${file.url}, or open it with readTable if you changed it on purpose.`,
    );
  }
  const cache = join(homeFolder(), 'data', file.folder, file.name);
  const cached = await readIfPresent(caller, cache);
  if (cached !== undefined && isIntact(cached, file)) return { text: cached, warnings: [] };

  const url = mirror ? `${mirror.replace(/\/+$/, '')}/${file.folder}/${file.name}` : file.url;
  const text = await download(url, file).catch((cause: Error) => {
    const reason = (cause.cause as Error | undefined)?.message || cause.message;
    const place = own ?? `${cache}, or in a folder ${file.folder} inside one that BOCHNER_DATA names`;
    throw new Error(
      `${caller}: could not download ${url} (${reason}). To work offline, fetch ${file.url} elsewhere and save it as ${place}.`,
      { cause },
    );
  });
  const warnings = await keep(cache, text).then(
    () => [],
    (cause: Error) => [
      `${file.name} could not be cached (${cause.message}), and will be downloaded again. Set BOCHNER_HOME to a folder that you can write to.`,
    ],
  );
  return { text, warnings };
}
