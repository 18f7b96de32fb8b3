import { linspace } from '@bochner/numerics';
import {
  type ArmaModel,
  bandsOf,
  drawnSpectraOf,
  type Peak,
  type Posterior,
  type Spectrum,
  type SpectrumBand,
} from '@bochner/spectral';
import type { Range, SpectrumCurve, StoredBand } from '../figure.js';
import { pack, packPositions } from '../values.js';
import { formatInterval, percent, plural, powerUnit } from '../wording.js';
import { areasOf, cellsOf, edgesOf } from './band-cells.js';
import type { Drawing } from './finish.js';
import { frequencyRangeOf, labelsOf, type PlotOptions } from './options.js';
import { keptIndices, pick, pointsForEach, Reductions } from './reduce.js';
import { requireOneTimeUnit } from './series.js';

type Spectral = Posterior | ArmaModel | Spectrum;

const POINTS_PER_LAG = 16;
const LEAST_POINTS = 768;
const MAX_PEAKS = 8;
const LEVELS = [0.5, 0.68, 0.8, 0.9, 0.95, 0.99];
const BAND_KINDS = ['pointwise', 'simultaneous'] as const;
const DIGITS = 4;
const OFFERED_DIGITS = 3;
const DRAWS_FOR_OUTLINE = 101;
const DRAWS_SHOWN = 12;
const MAX_CELLS = 250;
const LEAST_CELLS = 100;
// These are shared among a figure's posteriors.
const POINTS_OF_DRAWS = 9500;
const DRAWS_FOR_BAND_POWER = 400;
const LEAST_DRAWS_FOR_BAND_POWER = 200;

function within(spectrum: Spectrum | SpectrumBand, range?: Range): Spectrum | SpectrumBand {
  if (!range) return spectrum;
  const [low, high] = range;
  const inside = (values: Float64Array): Float64Array =>
    values.filter((_, index) => spectrum.frequency[index] >= low && spectrum.frequency[index] <= high);
  const frequency = inside(spectrum.frequency);
  if (frequency.length === 0) throw new RangeError(`plot: ${spectrum.method} has no frequency from ${low} to ${high}.`);
  return {
    ...spectrum,
    frequency,
    power: inside(spectrum.power),
    ...('level' in spectrum && { lower: inside(spectrum.lower), upper: inside(spectrum.upper) }),
  };
}

/** A posterior has only its frequencies here, since its bands cost too much to work out at points that are not kept. */
function spectrumOf(result: Spectral, range: Range | undefined, { level, band }: PlotOptions): Spectrum | SpectrumBand {
  const pointsFor = (lags: number): number => Math.max(LEAST_POINTS, POINTS_PER_LAG * lags);
  if (result.kind === 'spectrum') return within(result, range);
  if (result.kind === 'armaModel')
    return result.psd({ frequency: range, points: pointsFor(result.coefficients.length) });
  const ends = result.psd({ frequency: range, level, band, points: 2 });
  const frequency = linspace(ends.frequency[0], ends.frequency[1], pointsFor(result.draws.ar.shape[1]));
  return { ...ends, frequency, power: new Float64Array(frequency.length) };
}

function requireSameAxes(spectra: Spectrum[]): void {
  const [{ scaling, method }] = spectra;
  requireOneTimeUnit(
    'spectra',
    spectra.map(({ units }) => units.time),
  );
  const unlike = spectra.find((spectrum) => spectrum.scaling !== scaling);
  if (unlike)
    throw new RangeError(
      `plot: ${method} is a ${scaling} and ${unlike.method} a ${unlike.scaling}, so they share no axis.`,
    );
}

/** Where a peak is: in Hz for a series in seconds, and else by its period. */
function placeOf({ frequency, period, units, level }: Peak): string {
  const isInHertz = units.time === 'second';
  const { median, lower, upper } = formatInterval(isInHertz ? frequency : period);
  return `${median} ${isInHertz ? 'Hz' : plural(units.time)} (${percent(level)}: ${lower} to ${upper})`;
}

function markOf(peak: Peak): NonNullable<SpectrumCurve['peaks']>[number] {
  const { median: frequency, lower, upper } = peak.frequency;
  return { frequency, lower, upper, power: peak.power.median, label: placeOf(peak) };
}

/** The median and the band that was asked for, which comes first, with those that the controls offer. */
function posteriorAt(
  posterior: Posterior,
  frequency: Float64Array,
  { level, band }: SpectrumBand,
  controls: boolean,
): Pick<SpectrumCurve, 'power' | 'bands'> {
  const { power, bands } = bandsOf(posterior, frequency, {
    levels: [...new Set([level, ...(controls ? LEVELS : [])])],
    kinds: [...new Set([band, ...(controls ? BAND_KINDS : [])])],
  });
  return {
    power: pack(power),
    bands: bands.map((own, index) => storeBand(own, index === 0 ? DIGITS : OFFERED_DIGITS)),
  };
}

function storeBand({ level, band, lower, upper }: Pick<SpectrumBand, keyof StoredBand>, digits: number): StoredBand {
  return { level, band, lower: pack(lower, digits), upper: pack(upper, digits) };
}

function spectrumAt(spectrum: Spectrum | SpectrumBand, kept: number[]): Pick<SpectrumCurve, 'power' | 'bands'> {
  const power = pack(pick(spectrum.power, kept));
  if (!('level' in spectrum)) return { power };
  const [lower, upper] = [pick(spectrum.lower, kept), pick(spectrum.upper, kept)];
  return { power, bands: [storeBand({ ...spectrum, lower, upper }, DIGITS)] };
}

/** Spectra on one pair of axes. A posterior brings its band and its peaks, and the periodogram beneath. */
export function drawSpectra(results: Spectral[], options: PlotOptions): Drawing {
  const { controls = true, level } = options;
  const range = frequencyRangeOf(options, options.xRange);
  const spectra = results.map((result) => spectrumOf(result, range, options));
  requireSameAxes(spectra);
  const isApart = options.layout === 'sideBySide' && results.length > 1;
  const isRaw = ({ method }: Spectrum): boolean => method === 'Periodogram';
  const posteriors = results.filter((result) => result.kind === 'posterior');
  const beneath = options.periodogram === false || spectra.some(isRaw) ? [] : posteriors.slice(0, isApart ? 8 : 1);
  const raws = beneath.map((posterior) => within(posterior.periodogram(), range));
  const banded = spectra.filter((spectrum) => 'level' in spectrum);
  const most = pointsForEach([...spectra, ...banded, ...banded, ...raws].map(({ power }) => power.length));
  const edges = controls ? edgesOf(spectra, posteriors.length > 2 ? LEAST_CELLS : MAX_CELLS) : undefined;
  const reductions = new Reductions();

  function curveOf(spectrum: Spectrum | SpectrumBand, label: string, posterior?: Posterior): SpectrumCurve {
    const outline =
      posterior && spectrum.power.length > most
        ? bandsOf(posterior, spectrum.frequency, { levels: [], kinds: [], draws: DRAWS_FOR_OUTLINE })
        : spectrum;
    const kept = keptIndices(outline.power, most, options.xScale === 'log' ? spectrum.frequency : undefined);
    reductions.add(label, spectrum.power.length, kept.length);
    const frequency = pick(spectrum.frequency, kept);
    // Draws that are shown from the start are also in the fallback spec, where they take twenty times the room.
    const room = (options.draws ? 1 : 5) * POINTS_OF_DRAWS;
    const draws = Math.max(2, Math.min(DRAWS_SHOWN, Math.floor(room / posteriors.length / kept.length)));
    return {
      label,
      frequency: packPositions(frequency),
      ...(posterior
        ? posteriorAt(posterior, frequency, spectrum as SpectrumBand, controls)
        : spectrumAt(spectrum, kept)),
      ...(posterior &&
        (controls || options.draws) && {
          draws: pack(drawnSpectraOf(posterior, frequency, draws).data, OFFERED_DIGITS),
        }),
    };
  }

  const labels = labelsOf(
    spectra.map(({ method }) => method),
    options,
  );
  const marksPeaks = options.peaks !== false && (isApart || posteriors.length === 1);
  const draws = Math.max(LEAST_DRAWS_FOR_BAND_POWER, Math.floor(DRAWS_FOR_BAND_POWER / posteriors.length));
  const curves = spectra.map((spectrum, index): SpectrumCurve => {
    const posterior = posteriors.find((it) => it === results[index]);
    return {
      ...curveOf(spectrum, labels[index], posterior),
      background: !isApart && isRaw(spectrum) && !spectra.every(isRaw),
      panel: isApart ? index : undefined,
      cells: edges && (posterior ? cellsOf(posterior, edges, draws) : { power: pack(areasOf(spectrum, edges)) }),
      peaks: marksPeaks ? posterior?.peaks({ frequency: range, level }).slice(0, MAX_PEAKS).map(markOf) : undefined,
    };
  });
  const backgrounds = raws.map((raw, index) => ({
    ...curveOf(raw, 'Periodogram'),
    background: true,
    panel: isApart ? results.indexOf(beneath[index]) : undefined,
  }));
  const [{ name, units, scaling, method }] = spectra;
  const isFraction = scaling === 'fraction';
  const peaks = curves.flatMap(({ peaks = [] }) => peaks.map(({ label }) => ` A peak at ${label}.`));
  return {
    title: `${isFraction ? method : 'Spectrum'}${name && spectra.every((it) => (it.name ?? name) === name) ? `: ${name}` : ''}`,
    description: `Power against frequency: ${[...labels, ...(raws.length > 0 ? ['Periodogram'] : [])].join('; ')}.${peaks.join('')}`,
    notes: reductions.notes(),
    view: {
      type: 'spectrum',
      timeUnit: spectra.find((spectrum) => spectrum.units.time)?.units.time,
      quantity: isFraction ? 'Share of variance explained' : undefined,
      powerUnit: powerUnit(units, scaling),
      varianceUnit: powerUnit(units, 'spectrum'),
      scale: options.yScale === 'log' ? 'dB' : (options.yScale ?? (isFraction ? 'linear' : 'dB')),
      xLog: options.xScale === 'log',
      showsDraws: options.draws,
      edges: edges && packPositions(edges),
      curves: [...curves, ...backgrounds],
    },
  };
}
drawSpectra.kinds = ['posterior', 'spectrum', 'armaModel'];
