import type { FiniteNetwork } from '@bochner/ntk-dynamics';
import { dot, extent, tabulate } from '@bochner/numerics';
import { chartOf, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const BINS = 41;
const MAX_ARRAYS = 8;

/** The distribution of each layer's largest array of parameters. */
export function drawNetworks(networks: FiniteNetwork[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    networks.map(({ name }) => `Network, ${name}`),
    options,
  );
  const notes: string[] = [];
  const panels = networks.map(({ parameters }, index) => {
    if (parameters.length > MAX_ARRAYS) notes.push(`The first ${MAX_ARRAYS} of ${parameters.length} layers are drawn.`);
    const layers = parameters.slice(0, MAX_ARRAYS).map((arrays, place) => {
      const [{ data }] = Object.values(arrays).sort((a, b) => b.data.length - a.data.length);
      const [low, high] = extent(data);
      const bins = Math.min(BINS, Math.ceil(2 * Math.cbrt(data.length)));
      const step = (high - low) / bins || 1;
      const density = new Float64Array(bins);
      for (const value of data)
        density[Math.min(bins - 1, Math.floor((value - low) / step))] += 1 / (data.length * step);
      const size = Math.sqrt(dot(data, data) / data.length).toPrecision(3);
      const x = tabulate(bins, (bin) => low + (bin + 0.5) * step);
      return layer('line', `Layer ${place + 1}, RMS ${size}`, { x, y: density });
    });
    return { title: titles[index], xTitle: 'Weight', yTitle: 'Density', layers };
  });
  const summaries = networks.map(({ inputShape, outputs, parameters }, index) => {
    const count = parameters.flatMap(Object.values).reduce((total, { data }) => total + data.length, 0);
    return `${titles[index]}: ${inputShape.join(' × ')} inputs, ${outputs} outputs, ${count.toLocaleString('en')} parameters.`;
  });
  return chartOf(`The weights of each layer. ${summaries.join(' ')}`, panels, notes);
}
drawNetworks.kinds = ['finiteNetwork'];
