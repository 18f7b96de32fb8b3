import type { Parcel } from '../payload.js';

export function unpack(id: Parcel): Promise<string> {
  const base64 = atob(document.querySelector(`script#${id}`)!.textContent);
  const bytes = new Uint8Array(base64.length).map((_, index) => base64.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).text();
}
