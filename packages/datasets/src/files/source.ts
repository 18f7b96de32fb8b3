// The bytes of a file, unpacked if it is gzipped, and the limits on their number.
import {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { allocate, checkpoint, reuseMemory } from '@bochner/numerics';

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

/** The same in an array of doubles, which threads can share and doubles need not leave. */
export function readShared(descriptor: number, position: number, length: number): Buffer {
  return readBytes(descriptor, position, length, Buffer.from(allocate(Math.ceil(length / 8)).buffer));
}

/** Without a byte-order mark. */
export function textOf(bytes: Buffer): string {
  return bytes.toString().replace(/^\ufeff/, '');
}

export function readWhole({ descriptor, size }: Source, limit = LIMITS.whole): Buffer {
  requireWithin(limit, size);
  return readShared(descriptor, 0, size);
}

/** Copies a stream to a file that has no name, and so vanishes when it is closed. It joins the `open` ones at once. */
async function spool(stream: Readable, open: number[]): Promise<void> {
  let size = 0;
  try {
    const path = join(tmpdir(), `bochner-${crypto.randomUUID()}`);
    open.unshift(openSync(path, 'wx+', 0o600));
    unlinkSync(path);
    for await (const chunk of stream) {
      checkpoint();
      requireWithin(LIMITS.unpacked, (size += chunk.length), 'it unpacks to at least');
      writeFileSync(open[0], chunk);
    }
  } catch (cause) {
    stream.destroy();
    const { code, message, syscall, path } = cause as NodeJS.ErrnoException;
    if (syscall === 'write' || path?.startsWith(join(tmpdir(), 'bochner-')))
      throw new Error(`it cannot be unpacked into ${tmpdir()} (${message}). Set TMPDIR to a folder with room.`, {
        cause,
      });
    if (!code?.startsWith('Z_')) throw cause;
    const fault = code === 'Z_BUF_ERROR' ? 'cut short' : 'damaged';
    throw new Error(`its gzip stream is ${fault} after ${size} unpacked bytes (${message}).`, { cause });
  }
}

function gunzip(descriptor: number): Readable {
  const { size } = fstatSync(descriptor);
  // The last four bytes give the unpacked size, unless the file is cut short.
  const declared = size < 4 ? 0 : readBytes(descriptor, size - 4, 4).readUInt32LE();
  if (declared <= MAX_DEFLATE_RATIO * size)
    requireWithin(LIMITS.unpacked, declared, 'it is cut short, or else it unpacks to');
  function* chunks(): Generator<Buffer> {
    for (let at = 0; at < size; at += CHUNK_BYTES) yield readBytes(descriptor, at, Math.min(CHUNK_BYTES, size - at));
  }
  const { createGunzip } = process.getBuiltinModule('node:zlib');
  return pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

/** Opens the file for the time that `use` takes. */
export async function withSource<T>(path: string, use: (source: Source) => Promise<T>): Promise<T> {
  const open: number[] = [];
  reuseMemory();
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('this is a folder.');
    if (stats.isFile()) open.push(openSync(path, 'r'));
    else await spool(createReadStream(path), open);
    if (readBytes(open[0], 0, 2).toString('hex') === '1f8b') await spool(gunzip(open[0]), open);
    const { size } = fstatSync(open[0]);
    requireWithin(LIMITS.streamed, size);
    return await use({ path, descriptor: open[0], size });
  } finally {
    for (const descriptor of open) closeSync(descriptor);
  }
}
