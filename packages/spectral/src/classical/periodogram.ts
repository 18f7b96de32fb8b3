import { readOptions, tabulate } from '@bochner/numerics';
import { requireComplete, type SeriesInput, toSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { binCount, FOURIER_RULES, type FourierOptions, framingOf, scalePower, transformSegment } from './segment.js';
import { isWindow, windowValues } from './windows.js';

/** The squared Fourier transform of the whole series, as SciPy defines it. The default window is 'boxcar'. */
export function periodogram(data: SeriesInput, options: FourierOptions = {}): Spectrum {
  const settings = readOptions('periodogram', options, { ...FOURIER_RULES, window: isWindow.or('boxcar') });
  const source = toSeries('periodogram', data, settings.fs);
  requireComplete('periodogram', source, 'Take a stretch without gaps.');
  const taper = windowValues(settings.window, { length: source.values.length });
  const framing = framingOf('periodogram', taper, settings.detrend, settings.nfft);
  const transform = transformSegment(source.values, framing);
  const squares = tabulate(binCount(framing.nfft), (bin) => transform[2 * bin] ** 2 + transform[2 * bin + 1] ** 2);
  const { frequency, power } = scalePower(squares, framing, { ...settings, fs: source.fs });
  return { ...spectrumOf(source, 'Periodogram', frequency, power), scaling: settings.scaling };
}
