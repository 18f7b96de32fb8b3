import { Kernel, Network } from '@bochner/kernels';
import type { Result } from '@bochner/numerics';
import { EXPLORER_MIME_TYPE, isExplorer } from '../explorers/explorer.js';
import { type Figure, FIGURE_MIME_TYPE } from '../figure.js';
import { canPlot, isFigure, plot } from '../plot.js';
import { DESCRIBERS } from '../summaries/index.js';
import { describeKernel, describeNetwork } from '../summaries/kernels.js';

function linesOf({ title, description, warnings }: Figure): string[] {
  return [title, description, ...warnings].filter(Boolean);
}

/** A figure, an explorer or a result in Bochner's own MIME type and as text. Nothing, for any other value. */
export function toLiveData(value: unknown): Record<string, unknown> | undefined {
  if (isExplorer(value)) {
    const lines = [...value.figures.flatMap(linesOf), value.summary, ...value.warnings];
    return { [EXPLORER_MIME_TYPE]: value, 'text/plain': lines.join('\n') };
  }
  if (value instanceof Network) return { 'text/plain': describeNetwork(value) };
  if (value instanceof Kernel) return { 'text/plain': describeKernel(value) };
  const results = [value].flat() as Partial<Result>[];
  const describer =
    results.every((result) => result?.version && result.kind === results[0].kind) && DESCRIBERS.get(results[0]?.kind);
  if (describer) return { 'text/plain': describer(results as never[]) };
  const figure = isFigure(value) ? value : canPlot(value) ? plot(value) : undefined;
  return figure && { [FIGURE_MIME_TYPE]: figure, 'text/plain': linesOf(figure).join('\n') };
}
