export { arma, ArmaModel, type ArmaOptions } from './arma/model.js';
export { bayesianAr, type BayesianArOptions } from './bayesian/bayesian-ar.js';
export { bayesianArma, type BayesianArmaOptions } from './bayesian/bayesian-arma.js';
export type { ClosedForm } from './bayesian/closed-form.js';
export type { GridSearch } from './bayesian/grid-search.js';
export type { SeriesSource } from './bayesian/observations.js';
export type { ArPrior } from './bayesian/priors.js';
export type { ArOptions } from './classical/autoregression.js';
export { burg } from './classical/burg.js';
export { acf, type Autocorrelation, type Correlation, pacf } from './classical/correlation.js';
export { coherence, type CrossSpectrum, crossSpectrum } from './classical/cross-spectrum.js';
export {
  type Criteria,
  leastSquaresAr,
  LeastSquaresFit,
  type OrderSelection,
  selectOrder,
} from './classical/least-squares.js';
export { lombScargle, type LombScargleOptions, type UnevenSeries } from './classical/lomb-scargle.js';
export { multitaper, type MultitaperOptions } from './classical/multitaper.js';
export { periodogram } from './classical/periodogram.js';
export type { FourierOptions } from './classical/segment.js';
export type { SegmentOptions } from './classical/segmenting.js';
export { type SlepianOptions, slepianTapers } from './classical/slepian.js';
export { type Spectrogram, spectrogram } from './classical/spectrogram.js';
export { strongestTone, type Tone } from './classical/strongest-tone.js';
export { welch, type WelchOptions, type WelchSpectrum } from './classical/welch.js';
export { type WindowInput, windowValues } from './classical/windows.js';
export { yuleWalker } from './classical/yule-walker.js';
export type { Detrend, Trend } from './detrend.js';
export type { NutsPrior } from './mcmc/ar.js';
export type { BandPower } from './posterior/band-power.js';
export type { ArmaDraws } from './posterior/filters.js';
export type { Coefficients, LagIntervals, Orders, Poles } from './posterior/parameters.js';
export type { Peak, PeakOptions } from './posterior/peak.js';
export { Posterior, type PsdOptions } from './posterior/posterior.js';
export type { SeriesPrediction, SeriesPredictionOptions } from './posterior/predictive.js';
export type { FrequencyRange, GridOptions } from './posterior/range.js';
export type { ResidualCheck } from './posterior/residuals.js';
export { Series, series, type SeriesInput, type SeriesOptions, type Units } from './series.js';
export type { Spectrum, SpectrumBand } from './spectrum.js';
export * from './features/index.js';
