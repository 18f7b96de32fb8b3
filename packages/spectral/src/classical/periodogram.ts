import { readOptions } from '@bochner/numerics';
import { type SeriesInput, toCompleteSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { FOURIER_RULES, type FourierOptions, framingOf, scalePower, squaredTransform } from './segment.js';
import { isWindow, windowValues } from './windows.js';

/** The squared Fourier transform of the whole series, as SciPy defines it. The default window is 'boxcar'. */
export function periodogram(data: SeriesInput, options: FourierOptions = {}): Spectrum {
  const settings = readOptions('periodogram', options, { ...FOURIER_RULES, window: isWindow.or('boxcar') });
  const source = toCompleteSeries('periodogram', data, settings.fs);
  const taper = windowValues(settings.window, { length: source.values.length });
  const framing = framingOf('periodogram', taper, settings.detrend, settings.nfft);
  const { frequency, power } = scalePower(squaredTransform(source.values, framing), framing, {
    ...settings,
    fs: source.fs,
  });
  return { ...spectrumOf(source, 'Periodogram', frequency, power), scaling: settings.scaling };
}
