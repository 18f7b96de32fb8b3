// Many summaries of a posterior's spectra at once, for a figure whose controls must work without the posterior.
import { block, type Block, linspace, rowOf } from '@bochner/numerics';
import type { SpectrumBand } from '../spectrum.js';
import { bandPowerTask, DRAWS_PER_TILE } from './band-power.js';
import { powerQuantiles, SHAPE_LEVEL, stretchedEdges } from './bands.js';
import { filtersOf, inverseByDraw, lagsOf, transposedWaves } from './filters.js';
import type { Fitted } from './fitted.js';
import { toneMeter } from './tones.js';

const LEAST_STEPS_PER_CELL = 4;

type Band = Pick<SpectrumBand, 'level' | 'band' | 'lower' | 'upper'>;

/** The median of at most `draws` draws, and each kind of band at each level. Of all draws, they are what `psd` gives. */
export function bandsOf(
  { draws: all, sources: [{ series }] }: Fitted,
  frequency: Float64Array,
  { levels, kinds, draws }: { levels: readonly number[]; kinds: readonly Band['band'][]; draws?: number },
): { power: Float64Array; bands: Band[] } {
  const filters = filtersOf(all, series.fs, draws);
  const grid = frequency.map((value) => value / series.fs);
  const tails = [SHAPE_LEVEL, ...levels].flatMap((level) => [(1 - level) / 2, (1 + level) / 2]);
  const [power, below, above, ...edges] = powerQuantiles(filters, grid, [0.5, ...tails]);
  const bands = kinds.flatMap((band) => {
    const own = band === 'pointwise' ? edges : stretchedEdges(filters, grid, [below, power, above], levels).flat();
    return levels.map((level, index) => ({ level, band, lower: own[2 * index], upper: own[2 * index + 1] }));
  });
  return { power, bands };
}

/** The spectra of at most `most` draws, one a row. */
export function drawnSpectraOf({ draws, sources: [{ series }] }: Fitted, frequency: Float64Array, most: number): Block {
  const filters = filtersOf(draws, series.fs, most);
  const waves = transposedWaves(
    filters,
    frequency.map((value) => value / series.fs),
  );
  const { rows, columns, data } = inverseByDraw(filters, waves, 0, most);
  return block(
    rows,
    columns,
    data.map((inverse) => 1 / inverse),
  );
}

/** The power between neighbouring `edges` (a row for each pair) in at most `most` draws, as `bandPower` integrates it. */
export function cellPowersOf({ draws, sources: [source] }: Fitted, edges: Float64Array, most: number): Block {
  const filters = filtersOf(draws, 1, most);
  const tones = toneMeter(source);
  const powers = block(edges.length - 1, filters[0].rows);
  for (let cell = 0; cell < powers.rows; cell++) {
    const [low, high] = [edges[cell], edges[cell + 1]].map((edge) => Math.min(0.5, edge / source.series.fs));
    if (low === high) break;
    const steps = Math.max(LEAST_STEPS_PER_CELL, 2 * Math.ceil(16 * lagsOf(filters) * (high - low)));
    const grid = linspace(low, high, steps + 1);
    const band = { filters, grid, waves: transposedWaves(filters, grid), tones, integrals: rowOf(powers, cell) };
    for (let tile = 0; tile * DRAWS_PER_TILE < powers.columns; tile++) bandPowerTask.run(band, tile);
  }
  return powers;
}
