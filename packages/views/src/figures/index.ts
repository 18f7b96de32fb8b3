// Every `Drawer`. `plot` uses the one that takes the kinds of its results.
export { drawConfusions } from './confusion.js';
export { drawDatasets, drawSplits } from './dataset.js';
export { drawProcesses } from './gaussian-process.js';
export { drawGroup } from './group.js';
export { drawEigenvalues, drawPhases, drawPropagation } from './kernel-analysis.js';
export { drawMatrices } from './kernel-matrix.js';
export { drawCoefficients, drawCorrelations, drawCriteria, drawOrders } from './lags.js';
export { drawLosses, drawTrajectories } from './losses.js';
export { drawNetworks } from './network.js';
export { drawPoles } from './poles.js';
export { drawRecordings, drawSeries } from './series.js';
export { drawSpectrograms } from './spectrogram.js';
export { drawSpectra } from './spectrum.js';
export { drawTraces } from './traces.js';
export { drawWidths } from './widths.js';
