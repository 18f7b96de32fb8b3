// The functions of node.ts, for a page.
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';

export function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true));
}

export function fromBase64(text: string): Uint8Array {
  return strToU8(atob(text), true);
}

export function deflate(bytes: Uint8Array): Uint8Array {
  return deflateSync(bytes, { level: 4 });
}

export function inflate(bytes: Uint8Array, length: number): Uint8Array {
  return inflateSync(bytes, { out: new Uint8Array(length) });
}
