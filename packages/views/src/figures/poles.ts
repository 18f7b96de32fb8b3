import { linspace } from '@bochner/numerics';
import type { Poles } from '@bochner/spectral';
import { chartOf, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

export function drawPoles(results: Poles[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    results.map(({ stationaryProbability }) => `Poles, P(stationary) = ${stationaryProbability.toFixed(2)}`),
    options,
  );
  const clouds = results.map(({ real, imaginary }, index) => layer('cloud', labels[index], { x: real, y: imaginary }));
  const angles = linspace(0, 2 * Math.PI, 121);
  const circle = layer('path', 'Unit circle', { x: angles.map(Math.cos), y: angles.map(Math.sin), tone: 'grey' });
  return chartOf(`The complex plane: ${labels.join('; ')}.`, [
    { xTitle: 'Real part', yTitle: 'Imaginary part', square: true, layers: [...clouds, circle] },
  ]);
}
drawPoles.kinds = ['poles'];
