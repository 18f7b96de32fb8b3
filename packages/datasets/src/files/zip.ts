import { crc32 } from 'node:zlib';
import { requireWithin } from './source.js';

// The directory at an archive's end, which holds each member's checksum, lies within this many bytes.
const DIRECTORY_BYTES = 2 ** 20;

/** The members of a zip archive by name. It is refused unopened if they would exceed `limit` bytes. */
export async function unzip(archive: Buffer, limit: number): Promise<Record<string, Uint8Array>> {
  const { unzipSync } = await import('fflate');
  const attempt = (filter?: (member: { originalSize: number }) => boolean): Record<string, Uint8Array> => {
    try {
      return unzipSync(archive, { filter });
    } catch (cause) {
      throw new Error(
        `its zip archive of ${archive.length} bytes is cut short or damaged (${(cause as Error).message}).`,
        { cause },
      );
    }
  };
  let size = 0;
  attempt(({ originalSize }) => (size += originalSize) < 0);
  requireWithin(limit, size, 'it unpacks to');
  const members = attempt();
  // fflate neither checks nor gives the checksums.
  const checksum = Buffer.alloc(4);
  for (const [name, bytes] of Object.entries(members)) {
    checksum.writeUInt32LE(crc32(bytes));
    if (!archive.subarray(-DIRECTORY_BYTES).includes(checksum))
      throw new Error(`its part ${name} is damaged: the checksum is wrong.`);
  }
  return members;
}
