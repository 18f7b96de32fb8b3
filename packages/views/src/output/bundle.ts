import type { Result } from '@bochner/numerics';
import { FIGURE_MIME_TYPE } from '../figure.js';
import { canPlot, isFigure, plot } from '../plot.js';
import { toVegaLite } from '../specs/index.js';
import { describeBandPowers, describeClassifiers, describePeaks } from '../wording.js';
import { PNG_SCALE, toPng } from './images.js';

/** A Jupyter output: the same thing in several MIME types. */
export interface Bundle {
  data: Record<string, unknown>;
  metadata: Record<string, unknown>;
}

/** The results that are better read than drawn, alone or in a list. */
const DESCRIBERS = new Map<unknown, (results: never[]) => string>([
  ['peak', describePeaks],
  ['bandPower', describeBandPowers],
  ['gpClassifier', describeClassifiers],
]);

/** How a notebook shows a figure or a result. Nothing, for any other value. */
export async function toBundle(value: unknown): Promise<Bundle | undefined> {
  const results = [value].flat() as Partial<Result>[];
  const describer =
    results.every((result) => result?.version && result.kind === results[0].kind) && DESCRIBERS.get(results[0]?.kind);
  if (describer) return { data: { 'text/plain': describer(results as never[]) }, metadata: {} };
  const figure = isFigure(value) ? value : canPlot(value) ? plot(value) : undefined;
  if (!figure) return undefined;
  const { bytes, width, height } = await toPng(figure);
  return {
    data: {
      [FIGURE_MIME_TYPE]: figure,
      'application/vnd.vegalite.v5+json': toVegaLite(figure),
      'image/png': bytes.toString('base64'),
      'text/plain': [figure.title, figure.description, ...figure.warnings].filter(Boolean).join('\n'),
    },
    metadata: { 'image/png': { width: Math.round(width / PNG_SCALE), height: Math.round(height / PNG_SCALE) } },
  };
}
