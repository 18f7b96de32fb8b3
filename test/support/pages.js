import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const code = (source, tags = [], more = {}) => ({
  cell_type: 'code',
  source,
  metadata: { tags },
  outputs: [],
  execution_count: null,
  ...more,
});

export const prose = (source, tags = [], more = {}) => ({ cell_type: 'markdown', source, metadata: { tags }, ...more });

export function writeNotebook(path, cells, metadata = {}) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  return path;
}

/** A published page, with all that is packed in it laid open. `everything` leaves out only Bochner's own scripts. */
export function readPage(path) {
  const html = readFileSync(path, 'utf8');
  const parcel = (name) => {
    const packed = new RegExp(`id="bochner-${name}">([^<]*)<`).exec(html)?.[1];
    return packed ? gunzipSync(Buffer.from(packed, 'base64')).toString() : 'null';
  };
  const files = Array.from(html.matchAll(/;base64,([^"]*)"/g), ([, text]) => Buffer.from(text, 'base64').toString());
  const text = html.replace(/;base64,[^"]*|<script[^]*<\/script>|<style>[^]*?<\/style>/g, '');
  return {
    html,
    text,
    cells: JSON.parse(parcel('cells')),
    data: JSON.parse(parcel('data')),
    download: JSON.parse(files.find((file) => file.includes('"nbformat"'))),
    everything: [text, parcel('cells'), parcel('data'), ...files].join('\n'),
  };
}
