import { type Explorer, isExplorer } from '../explorers/explorer.js';
import { type Figure, FIGURE_MIME_TYPE } from '../figure.js';
import { plot } from '../plot.js';
import { toVegaLite } from '../specs/index.js';
import { PNG_SCALE, toPreview } from './images.js';
import { toLiveData } from './live-data.js';

/** A Jupyter output: the same thing in several MIME types. */
export interface Bundle {
  data: Record<string, unknown>;
  metadata: Record<string, unknown>;
}

function stillOf({ figures }: Explorer): Figure {
  return figures.length > 1 ? plot(figures) : figures[0];
}

/** How a notebook shows a figure, an explorer or a result, with or without our extension. Nothing, for any other value. */
export async function toBundle(value: unknown): Promise<Bundle | undefined> {
  const data = toLiveData(value);
  const still = isExplorer(value) ? stillOf(value) : (data?.[FIGURE_MIME_TYPE] as Figure | undefined);
  if (!still) return data && { data, metadata: {} };
  const { bytes, width, height } = await toPreview(still);
  return {
    data: { ...data, 'application/vnd.vegalite.v5+json': toVegaLite(still), 'image/png': bytes.toString('base64') },
    metadata: { 'image/png': { width: Math.round(width / PNG_SCALE), height: Math.round(height / PNG_SCALE) } },
  };
}
