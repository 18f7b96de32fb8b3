// The scripts at the end of a page. They are packed, and unpacked only after the text has been shown.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Cells, Data, Parcel } from './payload.js';

export interface Runtime {
  html: string;
  /** What the page's Content-Security-Policy must allow for it. */
  policy: string[];
}

/** A file that the build has made beside this one. */
export function built(name: string): string {
  return readFileSync(new URL(name, import.meta.url), 'utf8');
}

function parcel(id: Parcel, text: string): string {
  return `<script type="application/gzip" id="${id}">${gzipSync(text, { level: 9 }).toString('base64')}</script>`;
}

/** Without `data` there is no cell to run. */
export function runtimeOf(cells: Cells, data?: Data): Runtime {
  if (!data && cells.widgets.length === 0) return { html: '', policy: [] };
  const loader = built('loader.bundle.js');
  const parcels = [parcel('bochner-cells', JSON.stringify(cells)), parcel('bochner-page', built('page.bundle.js'))];
  if (data)
    parcels.push(parcel('bochner-worker', built('worker.bundle.js')), parcel('bochner-data', JSON.stringify(data)));
  return {
    html: `${parcels.join('\n')}\n<script>${loader}</script>`,
    policy: [
      `script-src 'sha256-${createHash('sha256').update(loader).digest('base64')}' 'unsafe-eval'`,
      'worker-src blob:',
    ],
  };
}
