import { createRequire } from 'node:module';
import type { Figure } from '../figure.js';
import { toVegaLite } from '../specs/index.js';
import { PRINT } from '../specs/style.js';

const FONTS = ['DejaVuSans.ttf', 'DejaVuSans-Bold.ttf'];
const BEYOND_OUR_FONT = /[\u2e80-\uffff]/;

export const PNG_SCALE = 2;

export async function toSvg(figure: Figure): Promise<string> {
  const { createView } = await import('../vega-view.js');
  const view = createView(toVegaLite(figure, { ...PRINT, still: true }), { renderer: 'none' });
  return view.toSVG().finally(() => view.finalize());
}

/** The font ships with the package, since servers often have none. */
export async function toPng(figure: Figure): Promise<{ bytes: Buffer; width: number; height: number }> {
  const [svg, { Resvg }] = await Promise.all([toSvg(figure), import('@resvg/resvg-js')]);
  const fontFiles = FONTS.map((name) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}`));
  const image = new Resvg(svg, {
    fitTo: { mode: 'zoom', value: PNG_SCALE },
    font: {
      fontFiles,
      loadSystemFonts: BEYOND_OUR_FONT.test(svg),
      sansSerifFamily: 'DejaVu Sans',
      defaultFontFamily: 'DejaVu Sans',
    },
  }).render();
  return { bytes: image.asPng(), width: image.width, height: image.height };
}
