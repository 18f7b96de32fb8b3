import { checkpoint } from '@bochner/numerics';
import type { Entry } from 'yauzl';
import { requireWithin } from './source.js';

const MAX_MEMBERS = 10_000;
const [STORED, DEFLATED] = [0, 8];

function damaged({ length }: Buffer, cause: Error): never {
  throw new Error(`its zip archive of ${length} bytes is cut short or damaged (${cause.message}).`, { cause });
}

/** A member may not grow past the size that the archive declares for it, so a false one takes no memory. */
function inflate(packed: Buffer, entry: Entry): Buffer {
  const { fileName, compressionMethod, uncompressedSize } = entry;
  if (entry.isEncrypted() || (compressionMethod !== STORED && compressionMethod !== DEFLATED))
    throw new Error(`its part ${fileName} is encrypted, or packed by another method than Deflate.`);
  const { crc32, inflateRawSync } = process.getBuiltinModule('node:zlib');
  try {
    const size = Math.max(64, uncompressedSize + 1);
    const bytes =
      compressionMethod === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size, chunkSize: size });
    if (bytes.length === uncompressedSize && crc32(bytes) === entry.crc32) return bytes;
    throw new Error('the checksum is wrong');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const fault = code === 'ERR_BUFFER_TOO_LARGE' ? 'it is larger than the archive says' : message;
    throw new Error(`its part ${fileName} is damaged: ${fault}.`, { cause });
  }
}

/** The members of a zip archive whose names are `wanted`. It is refused unopened if they would exceed `limit` bytes. */
export async function unzip(archive: Buffer, wanted: RegExp, limit: number): Promise<Map<string, Buffer>> {
  const { fromBufferPromise } = await import('yauzl');
  const zip = await fromBufferPromise(archive).catch((cause) => damaged(archive, cause));
  if (zip.entryCount > MAX_MEMBERS) throw new Error(`it has ${zip.entryCount} parts, and the limit is ${MAX_MEMBERS}.`);
  const starts = new Map<Entry, number>();
  try {
    for await (const entry of zip.eachEntry())
      if (wanted.test(entry.fileName))
        starts.set(entry, (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart);
  } catch (cause) {
    damaged(archive, cause as Error);
  }
  const size = [...starts.keys()].reduce((total, entry) => total + entry.uncompressedSize, 0);
  requireWithin(limit, size, 'it unpacks to');
  const members = new Map<string, Buffer>();
  for (const [entry, start] of starts) {
    checkpoint();
    members.set(entry.fileName, inflate(archive.subarray(start, start + entry.compressedSize), entry));
  }
  return members;
}
