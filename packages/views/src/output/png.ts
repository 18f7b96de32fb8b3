// Node's zlib packs a figure in a third of the time that resvg or fast-png takes, and smaller.
import { crc32, deflateSync } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const [INDEXED, RGBA] = [3, 6];

function chunk(type: string, data: Uint8Array): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** `pixels` have four bytes each or, with a palette of red, green and blue, one. */
export function encodePng(pixels: Uint8Array, width: number, height: number, palette?: number[][]): Buffer {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  header.set([8, palette ? INDEXED : RGBA], 8);
  // Each row begins with a zero, for no filter.
  const stride = pixels.length / height;
  const rows = Buffer.alloc(pixels.length + height);
  for (let row = 0; row < height; row++)
    rows.set(pixels.subarray(row * stride, (row + 1) * stride), row * (stride + 1) + 1);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', header),
    ...(palette ? [chunk('PLTE', Buffer.from(palette.flat()))] : []),
    chunk('IDAT', deflateSync(rows, { level: palette ? 6 : 3 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
