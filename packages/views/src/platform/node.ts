// Bytes as text, by Node's own means. browser.ts has the same functions.
import { deflateRawSync, inflateRawSync } from 'node:zlib';

export function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('base64');
}

export function fromBase64(text: string): Uint8Array {
  return new Uint8Array(Buffer.from(text, 'base64'));
}

export function deflate(bytes: Uint8Array): Uint8Array {
  return deflateRawSync(bytes, { level: 4 });
}

/** Gives no more than `length` bytes. */
export function inflate(bytes: Uint8Array, length: number): Uint8Array {
  return inflateRawSync(bytes, { maxOutputLength: length });
}
