import { rowQuantiles, tabulate, transpose } from '@bochner/numerics';
import {
  type ArmaModel,
  bandsOf,
  cellPowersOf,
  drawnSpectraOf,
  type Peak,
  type Posterior,
  type Spectrum,
  type SpectrumBand,
} from '@bochner/spectral';
import type { Range, SpectrumCurve } from '../figure.js';
import { pack, packPositions } from '../values.js';
import { formatInterval, percent, plural, powerUnit } from '../wording.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';
import { keptIndices, pick, pointsForEach, reductionNote } from './reduce.js';

type Spectral = Posterior | ArmaModel | Spectrum;

const POINTS_PER_LAG = 16;
const LEAST_POINTS = 768;
const MAX_PEAKS = 8;
const LEVELS = [0.5, 0.68, 0.8, 0.9, 0.95, 0.99];
const BAND_DIGITS = 3;
const DRAWS_SHOWN = 12;
const MAX_CELLS = 250;
const LEAST_CELLS = 100;
// These are shared among a figure's posteriors.
const POINTS_OF_DRAWS = 9500;
const DRAWS_FOR_BAND_POWER = 400;
const LEAST_DRAWS_FOR_BAND_POWER = 200;
const STEPS_PER_DEVIATION = 4;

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

function rangeOf({ frequency, period, xRange }: PlotOptions): Range | undefined {
  if (frequency && period) throw new RangeError('plot: give a frequency range or a period range, not both.');
  return period ? [1 / period[1], 1 / period[0]] : (frequency ?? (xRange && [Math.max(0, xRange[0]), xRange[1]]));
}

function spectrumOf(result: Spectral, frequency: Range | undefined, { level, band }: PlotOptions): Spectrum {
  const pointsFor = (lags: number): number => Math.max(LEAST_POINTS, POINTS_PER_LAG * lags);
  if (result.kind === 'posterior')
    return result.psd({ frequency, level, band, points: pointsFor(result.draws.ar.shape[1]) });
  return result.kind === 'armaModel'
    ? result.psd({ frequency, points: pointsFor(result.coefficients.length) })
    : within(result, frequency);
}

function requireSameAxes(spectra: Spectrum[]): void {
  const [{ scaling, method }] = spectra;
  const timeUnits = new Set(spectra.flatMap((spectrum) => spectrum.units.time ?? []));
  if (timeUnits.size > 1)
    throw new RangeError(`plot: these spectra have different units of time: ${[...timeUnits].join(' and ')}.`);
  const unlike = spectra.find((spectrum) => spectrum.scaling !== scaling);
  if (unlike)
    throw new RangeError(
      `plot: ${method} is a ${scaling} and ${unlike.method} a ${unlike.scaling}, so they share no axis.`,
    );
}

/** Round frequencies, and the two ends, to which a brushed band snaps. */
function edgesOf(spectra: Spectrum[], cells: number): Float64Array | undefined {
  const low = Math.min(...spectra.map(({ frequency }) => frequency[0]));
  const high = Math.max(...spectra.map(({ frequency }) => frequency.at(-1)!));
  if (!(high > low) || spectra[0].scaling !== 'density') return undefined;
  const least = (high - low) / cells;
  const step = [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(least))).find((it) => it >= least)!;
  const inner = tabulate(cells + 1, (index) => (Math.ceil(low / step) + index) * step);
  return Float64Array.of(low, ...inner.filter((edge) => edge > low + step / 10 && edge < high - step / 10), high);
}

/** The area under the curve between each two edges. */
function areasOf({ frequency, power }: Spectrum, edges: Float64Array): Float64Array {
  const areas = new Float64Array(edges.length - 1);
  for (let i = 1, cell = 0; i < frequency.length && cell < areas.length;) {
    const [from, to] = [Math.max(frequency[i - 1], edges[cell]), Math.min(frequency[i], edges[cell + 1])];
    const share = ((from + to) / 2 - frequency[i - 1]) / (frequency[i] - frequency[i - 1]);
    if (to > from) areas[cell] += (to - from) * (power[i - 1] + share * (power[i] - power[i - 1]));
    if (frequency[i] < edges[cell + 1]) i++;
    else cell++;
  }
  return areas;
}

function cellsOf(posterior: Posterior, edges: Float64Array, draws: number): SpectrumCurve['cells'] {
  const powers = cellPowersOf(posterior, edges, draws);
  const [median, upper] = rowQuantiles(powers, [0.5, 0.84]);
  const deviations = upper.map((value, cell) => Math.log(value / median[cell])).filter((value) => value > 0);
  const unit = Math.min(0.05, ...deviations.map((deviation) => deviation / STEPS_PER_DEVIATION));
  const spread = transpose(powers).data.map(
    (power, at) => Math.round(Math.max(-10, Math.log(power / median[at % median.length])) / unit) || 0,
  );
  return { power: pack(median), spread: pack(spread), unit };
}

function periodOf({ period, units, level }: Peak): string {
  const { median, lower, upper } = formatInterval(period);
  return `${median} ${plural(units.time)} (${percent(level)}: ${lower} to ${upper})`;
}

function markOf(peak: Peak): NonNullable<SpectrumCurve['peaks']>[number] {
  const { median: frequency, lower, upper } = peak.frequency;
  return { frequency, lower, upper, power: peak.power.median, label: periodOf(peak) };
}

/** The band that was asked for, and for a posterior those that the controls offer. */
function bandsFor(spectrum: SpectrumBand, kept: number[], posterior?: Posterior): SpectrumCurve['bands'] {
  const { level, band } = spectrum;
  const others = posterior
    ? bandsOf(posterior, pick(spectrum.frequency, kept), [...new Set([level, ...LEVELS])]).filter(
        (other) => other.level !== level || other.band !== band,
      )
    : [];
  return [
    { level, band, lower: pack(pick(spectrum.lower, kept), 4), upper: pack(pick(spectrum.upper, kept), 4) },
    ...others.map((other) => ({
      ...other,
      lower: pack(other.lower, BAND_DIGITS),
      upper: pack(other.upper, BAND_DIGITS),
    })),
  ];
}

/** Spectra on one pair of axes. A posterior brings its band and its peaks, and the periodogram beneath. */
export function drawSpectra(results: Spectral[], options: PlotOptions): Drawing {
  const { controls = true, level } = options;
  const range = rangeOf(options);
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
  const notes: string[] = [];

  function curveOf(spectrum: Spectrum | SpectrumBand, label: string, posterior?: Posterior): SpectrumCurve {
    const kept = keptIndices(spectrum.power, most, options.xScale === 'log' ? spectrum.frequency : undefined);
    if (kept.length < spectrum.power.length) notes.push(reductionNote(label, spectrum.power.length, kept.length));
    const frequency = pick(spectrum.frequency, kept);
    // Draws that are shown from the start are also in the fallback spec, where they take twenty times the room.
    const room = (options.draws ? 1 : 5) * POINTS_OF_DRAWS;
    const draws = Math.max(2, Math.min(DRAWS_SHOWN, Math.floor(room / posteriors.length / kept.length)));
    return {
      label,
      frequency: packPositions(frequency),
      power: pack(pick(spectrum.power, kept)),
      ...('level' in spectrum && { bands: bandsFor(spectrum, kept, controls ? posterior : undefined) }),
      ...(posterior &&
        (controls || options.draws) && {
          draws: pack(drawnSpectraOf(posterior, frequency, draws).data, BAND_DIGITS),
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
  const peaks = curves.flatMap(({ peaks = [] }) => peaks.map(({ label }) => ` A peak at a period of ${label}.`));
  return {
    title: `${isFraction ? method : 'Spectrum'}${name && spectra.every((it) => (it.name ?? name) === name) ? `: ${name}` : ''}`,
    description: `Power against frequency: ${[...labels, ...(raws.length > 0 ? ['Periodogram'] : [])].join('; ')}.${peaks.join('')}`,
    notes,
    view: {
      type: 'spectrum',
      timeUnit: spectra.find((spectrum) => spectrum.units.time)?.units.time,
      quantity: isFraction ? 'Share of variance explained' : undefined,
      powerUnit: powerUnit(units, scaling),
      varianceUnit: powerUnit(units, 'spectrum'),
      scale: options.scale === 'log' ? 'dB' : (options.scale ?? (isFraction ? 'linear' : 'dB')),
      xLog: options.xScale === 'log',
      showsDraws: options.draws,
      edges: edges && packPositions(edges),
      curves: [...curves, ...backgrounds],
    },
  };
}
