import type { ArmaModel, Peak, Posterior, Spectrum, SpectrumBand } from '@bochner/spectral';
import type { Drawing, SpectrumCurve, SpectrumView } from '../figure.js';
import { formatInterval, percent, plural, powerUnit } from '../wording.js';
import { labelsOf, type PlotOptions } from './options.js';
import { storedCurve } from './reduce.js';

const POINTS_PER_LAG = 16;
const MAX_PEAKS = 8;
// Labels nearer than this share of the axis would run into each other.
const LABEL_ROOM = 0.35;

function within(spectrum: Spectrum | SpectrumBand, [low, high]: readonly number[]): Spectrum | SpectrumBand {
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

function curveOf(spectrum: Spectrum, label: string, notes: string[], background: boolean): SpectrumCurve {
  const { x, y, lower, upper } = storedCurve(label, { ...spectrum, x: spectrum.frequency, y: spectrum.power }, notes);
  return { label, background, frequency: x, power: y, lower, upper };
}

function periodOf({ period, units }: Peak): string {
  const { median, lower, upper } = formatInterval(period);
  return `${median} ${plural(units.time)} (${lower} to ${upper})`;
}

function marksOf(peaks: Peak[], span: number): SpectrumView['peaks'] {
  const labelled: number[] = [];
  return peaks.map((peak) => {
    const { median: frequency, lower, upper } = peak.frequency;
    const hasRoom = labelled.every((other) => Math.abs(other - frequency) > LABEL_ROOM * span);
    if (hasRoom) labelled.push(frequency);
    return { frequency, lower, upper, power: peak.power.median, label: hasRoom ? periodOf(peak) : '' };
  });
}

function nameOf(spectrum: Spectrum | SpectrumBand): string {
  return 'level' in spectrum
    ? `${spectrum.method}, ${percent(spectrum.level)} ${spectrum.band === 'simultaneous' ? 'simultaneous ' : ''}band`
    : spectrum.method;
}

/** Spectra laid over each other. A posterior brings its band and its peaks, and the periodogram beneath. */
export function drawSpectra(results: (Posterior | ArmaModel | Spectrum)[], options: PlotOptions): Drawing {
  const { frequency, period, level, band } = options;
  const range = period ? [1 / period[1], 1 / period[0]] : frequency;
  const cropped = (spectrum: Spectrum): Spectrum => (range ? within(spectrum, range) : spectrum);
  const pointsFor = (lags: number): number => Math.max(768, POINTS_PER_LAG * lags);
  const spectra = results.map((result) => {
    if (result.kind === 'posterior')
      return result.psd({ frequency, period, level, band, points: pointsFor(result.draws.ar.shape[1]) });
    return result.kind === 'armaModel'
      ? result.psd({ frequency, period, points: pointsFor(result.coefficients.length) })
      : cropped(result);
  });
  const [{ name, units, scaling, method }] = spectra;
  const timeUnits = new Set(spectra.flatMap((spectrum) => spectrum.units.time ?? []));
  if (timeUnits.size > 1)
    throw new RangeError(`plot: these spectra have different units of time: ${[...timeUnits].join(' and ')}.`);
  const unlike = spectra.find((spectrum) => spectrum.scaling !== scaling);
  if (unlike)
    throw new RangeError(
      `plot: ${method} is a ${scaling} and ${unlike.method} a ${unlike.scaling}, so they share no axis.`,
    );

  const notes: string[] = [];
  const labels = labelsOf(spectra.map(nameOf), options);
  const isRaw = (spectrum: Spectrum): boolean => spectrum.method === 'Periodogram';
  const curves = spectra.map((spectrum, index) =>
    curveOf(spectrum, labels[index], notes, isRaw(spectrum) && !spectra.every(isRaw)),
  );
  const [posterior, ...otherPosteriors] = results.filter((result) => result.kind === 'posterior');
  if (posterior && !spectra.some(isRaw))
    curves.push(curveOf(cropped(posterior.periodogram()), 'Periodogram', notes, true));
  const peaks =
    posterior && otherPosteriors.length === 0 ? posterior.peaks({ frequency, period, level }).slice(0, MAX_PEAKS) : [];
  const isFraction = scaling === 'fraction';
  const span = spectra[0].frequency.at(-1)! - spectra[0].frequency[0];
  return {
    title: `${isFraction ? method : 'Spectrum'}${name ? `: ${name}` : ''}`,
    description: `Power against frequency: ${curves.map(({ label }) => label).join('; ')}.${peaks.map((peak) => ` A peak at a period of ${periodOf(peak)}.`).join('')}`,
    notes,
    view: {
      type: 'spectrum',
      timeUnit: [...timeUnits][0],
      quantity: isFraction ? 'Share of variance explained' : undefined,
      powerUnit: powerUnit(units, scaling),
      scale: options.scale === 'log' ? 'dB' : (options.scale ?? (isFraction ? 'linear' : 'dB')),
      curves,
      peaks: marksOf(peaks, span),
    },
  };
}
