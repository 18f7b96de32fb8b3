import { linspace } from '@bochner/numerics';
import type { Poles } from '@bochner/spectral';
import type { ChartLayer, Drawing } from '../figure.js';
import { ChartMaker } from './chart.js';
import { labelsOf, type PlotOptions } from './options.js';
import { rounded } from './reduce.js';

const MAX_POLES = 3000;

export function drawPoles(results: Poles[], options: PlotOptions): Drawing {
  const chart = new ChartMaker();
  const labels = labelsOf(
    results.map(({ stationaryProbability }) => `Poles, P(stationary) = ${stationaryProbability.toFixed(2)}`),
    options,
  );
  const clouds = results.map(({ real, imaginary }, index): ChartLayer => {
    const every = Math.ceil((real.length * results.length) / MAX_POLES);
    if (every > 1) chart.notes.push(`One pole in ${every} is drawn.`);
    // The offset changes from one run to the next, or a stride that divides the order would always take the same poles.
    const [x, y] = [real, imaginary].map((part) =>
      rounded(
        part.filter((_, pole) => (pole + Math.floor(pole / 97)) % every === 0),
        4,
      ),
    );
    return { mark: 'cloud', label: labels[index], x, y };
  });
  const angles = linspace(0, 2 * Math.PI, 121);
  const circle: ChartLayer = {
    mark: 'path',
    label: 'Unit circle',
    x: rounded(angles.map(Math.cos)),
    y: rounded(angles.map(Math.sin)),
  };
  return chart.drawing(`The complex plane: ${labels.join('; ')}.`, [
    { xTitle: 'Real part', yTitle: 'Imaginary part', square: true, layers: [...clouds, circle] },
  ]);
}
