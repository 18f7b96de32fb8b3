import { type Explorer, isExplorer } from '../explorers/explorer.js';
import { type Figure, FIGURE_MIME_TYPE } from '../figure.js';
import { plot } from '../plot.js';
import { PNG_SCALE, toPreview, toSpec } from './images.js';
import { toLiveData } from './live-data.js';

/** A Jupyter output: the same thing in several MIME types. */
export interface Bundle {
  data: Record<string, unknown>;
  metadata: Record<string, unknown>;
}

const VEGA_LITE = 'application/vnd.vegalite.v5+json';
const MAX_BYTES = 980_000;
const STILL_NOTE = 'It is too large for a notebook to keep live. Plot fewer figures together.';

/** As a notebook saves it, with each entry on an indented line. */
const bytesOf = (data: object): number => Buffer.byteLength(JSON.stringify([[[[[data]]]]], null, 1));

function stillOf({ figures }: Explorer): Figure {
  return figures.length > 1 ? plot(figures) : figures[0];
}

async function withPicture(data: Bundle['data'], figure: Figure, scale: number): Promise<Bundle> {
  const { bytes, width, height } = await toPreview(figure, scale);
  return {
    data: { ...data, 'image/png': bytes.toString('base64') },
    metadata: { 'image/png': { width: Math.round(width / scale), height: Math.round(height / scale) } },
  };
}

/** Gives up the Vega-Lite spec, then the picture's sharpness, and last the widget, until the output is small enough. */
async function smallBundle(live: Bundle['data'], figure: Figure): Promise<Bundle> {
  let bundle = await withPicture(live, figure, PNG_SCALE);
  const whole = { ...bundle.data, [VEGA_LITE]: await toSpec(figure) };
  if (bytesOf(whole) <= MAX_BYTES) return { ...bundle, data: whole };
  if (bytesOf(bundle.data) > MAX_BYTES) bundle = await withPicture(live, figure, 1);
  const still = { ...figure, warnings: [...figure.warnings, STILL_NOTE] };
  const text = { 'text/plain': `${live['text/plain']}\n${STILL_NOTE}` };
  for (const scale of [1, 0.7, 0.5])
    if (bytesOf(bundle.data) > MAX_BYTES) bundle = await withPicture(text, still, scale);
  return bundle;
}

/** How a notebook shows a figure, an explorer or a result, with or without our extension. Nothing, for any other value. */
export async function toBundle(value: unknown): Promise<Bundle | undefined> {
  const data = toLiveData(value);
  if (data && isExplorer(value)) {
    const still = stillOf(value);
    return withPicture({ ...data, [VEGA_LITE]: await toSpec(still) }, still, PNG_SCALE);
  }
  const figure = data?.[FIGURE_MIME_TYPE] as Figure | undefined;
  return data && (figure ? smallBundle(data, figure) : { data, metadata: {} });
}
