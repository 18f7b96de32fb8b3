import { readOptions } from '@bochner/numerics';
import { type SeriesInput, toCompleteSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { FOURIER_RULES, type FourierOptions, scalePower, squaredTransform, transformLength } from './segment.js';
import { isWindow, taperOf } from './windows.js';

/** The squared Fourier transform of the whole series, as SciPy defines it. The default window is 'boxcar'. */
export function periodogram(data: SeriesInput, options: FourierOptions = {}): Spectrum {
  const settings = readOptions('periodogram', options, { ...FOURIER_RULES, window: isWindow.or('boxcar') });
  const source = toCompleteSeries('periodogram', data, settings.fs);
  const { length } = source.values;
  const nfft = transformLength('periodogram', length, settings.nfft);
  const framing = { taper: taperOf(settings.window, length), detrend: settings.detrend, nfft };
  const { frequency, power } = scalePower(squaredTransform(source.values, framing), framing, {
    ...settings,
    fs: source.fs,
  });
  return { ...spectrumOf(source, 'Periodogram', frequency, power), scaling: settings.scaling };
}
