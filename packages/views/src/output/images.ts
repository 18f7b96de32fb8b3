import { createRequire } from 'node:module';
import type { RenderedImage } from '@resvg/resvg-js';
import type { Figure } from '../figure.js';
import { requireAtMost } from '../scenes/limits.js';
import { encodePng } from './png.js';

export interface Png {
  bytes: Buffer;
  width: number;
  height: number;
}

interface Quantizer {
  quantize(rgba: Uint8Array, colours: number): number[][];
  applyPalette(rgba: Uint8Array, palette: number[][]): Uint8Array;
}

const FONTS = ['DejaVuSans.ttf', 'DejaVuSans-Bold.ttf'];
const BEYOND_OUR_FONT = /[\u2e80-\uffff]/;
const SHARP_PIXELS = 1;
const MAX_PIXELS = 1e8;

export const PNG_SCALE = 2;

const require = createRequire(import.meta.url);

/** The figure as Vega-Lite. */
export async function toSpec(figure: Figure): Promise<object> {
  return (await import('../specs/index.js')).toVegaLite(figure);
}

export async function toSvg(figure: Figure): Promise<string> {
  return (await import('../vega-view.js')).renderSvg(figure);
}

/** The font ships with the package, since servers often have none. */
async function render(figure: Figure, scale: number): Promise<RenderedImage> {
  const [svg, { Resvg }] = await Promise.all([toSvg(figure), import('@resvg/resvg-js')]);
  const picture = new Resvg(svg, {
    fitTo: { mode: 'zoom', value: scale },
    imageRendering: SHARP_PIXELS,
    font: {
      fontFiles: FONTS.map((name) => require.resolve(`dejavu-fonts-ttf/ttf/${name}`)),
      loadSystemFonts: BEYOND_OUR_FONT.test(svg),
      sansSerifFamily: 'DejaVu Sans',
      defaultFontFamily: 'DejaVu Sans',
    },
  });
  requireAtMost('pixels', Math.round(scale ** 2 * picture.width * picture.height), MAX_PIXELS);
  return picture.render();
}

export async function toPng(figure: Figure): Promise<Png> {
  const { pixels, width, height } = await render(figure, PNG_SCALE);
  return { bytes: encodePng(pixels, width, height), width, height };
}

/** In 256 colours, at a third of the size, for a notebook to keep. */
export async function toPreview(figure: Figure, scale = PNG_SCALE): Promise<Png> {
  const { pixels, width, height } = await render(figure, scale);
  const { quantize, applyPalette } = require('gifenc') as Quantizer;
  const rgba = new Uint8Array(pixels);
  const palette = quantize(rgba, 256);
  return { bytes: encodePng(applyPalette(rgba, palette), width, height, palette), width, height };
}
