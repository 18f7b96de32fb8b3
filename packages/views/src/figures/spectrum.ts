import { type Peak, periodogram, type Posterior, type Spectrum, type SpectrumBand } from '@bochner/spectral';
import type { Drawing, SpectrumCurve, SpectrumView } from '../figure.js';
import { formatInterval, percent, plural, powerUnit } from '../wording.js';
import { labelsOf, type PlotOptions } from './options.js';
import { storedCurve } from './reduce.js';

const POINTS_PER_LAG = 16;

function curveOf(
  spectrum: Spectrum | SpectrumBand,
  label: string,
  notes: string[],
  background: boolean,
): SpectrumCurve {
  const { x, y, lower, upper } = storedCurve(label, { ...spectrum, x: spectrum.frequency, y: spectrum.power }, notes);
  return { label, background, frequency: x, power: y, lower, upper };
}

function markOf({ frequency, period, power, units }: Peak): SpectrumView['peaks'][number] {
  const { median, lower, upper } = formatInterval(period);
  const label = `${median} ${plural(units.time)} (${lower} to ${upper})`;
  return { frequency: frequency.median, lower: frequency.lower, upper: frequency.upper, power: power.median, label };
}

/** Spectra laid over each other. A posterior brings its band and its peak, and the periodogram beneath. */
export function drawSpectra(results: (Posterior | Spectrum)[], options: PlotOptions): Drawing {
  const notes: string[] = [];
  const spectra = results.map((result) =>
    result.kind === 'posterior'
      ? result.psd({ points: Math.max(768, POINTS_PER_LAG * result.draws.ar.shape[1]) })
      : result,
  );
  const timeUnits = new Set(spectra.flatMap(({ units }) => units.time ?? []));
  if (timeUnits.size > 1)
    throw new RangeError(`plot: these spectra have different units of time: ${[...timeUnits].join(' and ')}.`);
  const names = spectra.map((spectrum) =>
    'level' in spectrum ? `${spectrum.method}, ${percent(spectrum.level as number)} band` : spectrum.method,
  );
  const labels = labelsOf(names, options);
  const isRaw = (spectrum: Spectrum): boolean => spectrum.method === 'Periodogram';
  const curves = spectra.map((spectrum, index) =>
    curveOf(spectrum, labels[index], notes, isRaw(spectrum) && !spectra.every(isRaw)),
  );

  const [posterior, ...otherPosteriors] = results.filter((result) => result.kind === 'posterior');
  if (posterior && !spectra.some(isRaw))
    curves.push(curveOf(periodogram(posterior.series), 'Periodogram', notes, true));
  const peaks =
    posterior && otherPosteriors.length === 0
      ? [posterior.peak()].filter(({ probability }) => probability >= 0.5).map(markOf)
      : [];
  const [{ name, units, scaling }] = spectra;
  const title = name ? `Spectrum: ${name}` : 'Spectrum';
  return {
    title,
    description: `Power against frequency: ${curves.map(({ label }) => label).join('; ')}.${peaks.map(({ label }) => ` A peak at a period of ${label}.`).join('')}`,
    notes,
    view: {
      type: 'spectrum',
      timeUnit: [...timeUnits][0],
      powerUnit: powerUnit(units, scaling),
      scale: options.scale ?? 'dB',
      curves,
      peaks,
    },
  };
}
