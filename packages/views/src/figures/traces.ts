import { type Chains, tabulate } from '@bochner/numerics';
import { chartOf, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';

const MAX_PANELS = 4;
const POINTS_PER_PANEL = 2000;

/** The traces of the parameters that mixed worst. */
export function drawTraces(runs: Chains[]): Drawing {
  const notes: string[] = [];
  const panels = runs.flatMap(({ draws, diagnostics: { parameters } }) => {
    const [chains, length] = draws.shape;
    const every = Math.ceil((chains * length * runs.length) / POINTS_PER_PANEL);
    const worst = [...parameters.keys()]
      .sort((a, b) => parameters[a].essBulk - parameters[b].essBulk)
      .slice(0, MAX_PANELS)
      .sort((a, b) => a - b);
    if (worst.length < parameters.length)
      notes.push(`These ${worst.length} of the ${parameters.length} parameters have the fewest effective draws.`);
    if (every > 1) notes.push(`One draw in ${every} is shown.`);
    const x = tabulate(Math.ceil(length / every), (index) => index * every);
    return worst.map((parameter): DraftPanel => {
      const { name, rhat, essBulk } = parameters[parameter];
      const layers = Array.from({ length: chains }, (_, chain) =>
        layer('thin', `Chain ${chain + 1}`, { x, y: x.map((draw) => draws.get(chain, draw, parameter)) }),
      );
      return { title: `R-hat ${rhat.toFixed(3)}, ESS ${Math.round(essBulk)}`, xTitle: 'Draw', yTitle: name, layers };
    });
  });
  return chartOf(`Traces: ${panels.map(({ yTitle, title }) => `${yTitle}, ${title}`).join('; ')}.`, panels, notes);
}
drawTraces.kinds = ['chains'];
