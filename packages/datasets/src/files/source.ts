// The bytes of a file, unpacked if it is gzipped, and the limits on their number.
import { randomUUID } from 'node:crypto';
import { readSync } from 'node:fs';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { checkpoint } from '@bochner/numerics';

export interface Source {
  path: string;
  /** Of an open file, which any thread may read. */
  descriptor: number;
  size: number;
}

/** In bytes. `whole` is for a file that must be in memory at once, and `markup` for JSON and the XML of a workbook. */
export const LIMITS = { streamed: 20e9, unpacked: 2e9, whole: 2e9, markup: 500e6 };

const MAX_DEFLATE_RATIO = 1032;
const CHUNK_BYTES = 2 ** 20;

export function requireWithin(limit: number, size: number, claim = 'it has'): void {
  if (size > limit)
    throw new Error(`${claim} ${Math.ceil(size / 1e6)} MB, and the limit is ${limit / 1e6} MB. Split it into parts.`);
}

/** Throws unless `part` of the file, which should end at the byte `end`, is all there. */
export function requireBytes(size: number, end: number, part: string): void {
  if (end > size) throw new Error(`it is cut short: ${part} should end at byte ${end}, but there are only ${size}.`);
}

/** The bytes from `position` on, or fewer at the end of the file. */
export function readBytes(descriptor: number, position: number, length: number, into?: Buffer): Buffer {
  const bytes = into ?? Buffer.allocUnsafeSlow(length);
  let filled = 0;
  for (let count = 1; count > 0 && filled < length; filled += count)
    count = readSync(descriptor, bytes, filled, length - filled, position + filled);
  return bytes.subarray(0, filled);
}

export function readWhole({ descriptor, size }: Source, limit = LIMITS.whole): Buffer {
  requireWithin(limit, size);
  return readBytes(descriptor, 0, size);
}

/** A copy of a stream in a file that has no name, and so vanishes when it is closed. */
async function spool(stream: Readable): Promise<FileHandle> {
  const path = join(tmpdir(), `bochner-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  let size = 0;
  try {
    for await (const chunk of stream) {
      checkpoint();
      requireWithin(LIMITS.unpacked, (size += chunk.length), 'it unpacks to at least');
      await file.appendFile(chunk);
    }
    return file;
  } catch (cause) {
    await file.close();
    const { code, message } = cause as NodeJS.ErrnoException;
    if (!code?.startsWith('Z_')) throw cause;
    const fault = code === 'Z_BUF_ERROR' ? 'cut short' : 'damaged';
    throw new Error(`its gzip stream is ${fault} after ${size} unpacked bytes (${message}).`, { cause });
  }
}

async function gunzip(file: FileHandle): Promise<FileHandle> {
  const { size } = await file.stat();
  // The last four bytes give the unpacked size, unless the file is cut short.
  const declared = size < 4 ? 0 : readBytes(file.fd, size - 4, 4).readUInt32LE();
  if (declared <= MAX_DEFLATE_RATIO * size)
    requireWithin(LIMITS.unpacked, declared, 'it is cut short, or else it unpacks to');
  const packed = file.createReadStream({ start: 0, autoClose: false, highWaterMark: CHUNK_BYTES });
  return spool(pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}));
}

/** Opens the file for the time that `use` takes. */
export async function withSource<T>(path: string, use: (source: Source) => Promise<T>): Promise<T> {
  const files = [await open(path)];
  try {
    const stats = await files[0].stat();
    if (stats.isDirectory()) throw new Error('this is a folder.');
    if (!stats.isFile()) files.unshift(await spool(files[0].createReadStream({ autoClose: false })));
    if (readBytes(files[0].fd, 0, 2).toString('hex') === '1f8b') files.unshift(await gunzip(files[0]));
    const { size } = await files[0].stat();
    requireWithin(LIMITS.streamed, size);
    return await use({ path, descriptor: files[0].fd, size });
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}
