// The accuracy, time and memory of network kernels on images: npm run bench:classifier
import {
  conv,
  dense,
  globalAvgPool,
  gpClassification,
  mlp,
  mnist,
  ndarray,
  random,
  relu,
  repeat,
  serial,
} from 'bochner';

const weights = { weightStd: Math.SQRT2, biasStd: 0.05 };

function timed(work) {
  const start = performance.now();
  return [work(), (performance.now() - start) / 1000];
}

const { train, test } = await mnist({ trainSize: 10_000 });
const [classifier, fitting] = timed(() => gpClassification(mlp({ hiddenLayers: 3, ...weights }).ntk, train));
const [{ labels, probabilities }, predicting] = timed(() => classifier.predict(test.x));
const confidences = probabilities.toArray().map((row) => Math.max(...row));

const IMAGES = 16;
const images = ndarray(random().normals(IMAGES * 3072), [IMAGES, 32, 32, 3]);
const pooled = serial(repeat(3, conv(weights), relu()), globalAvgPool(), dense());
const peakMegabytes = process.resourceUsage().maxRSS / 1024;
pooled.kernels(images);
const [, convolving] = timed(() => pooled.kernels(images));

console.table({
  'Test accuracy': labels.filter((label, index) => label === test.labels[index]).length / labels.length,
  'Leave-one-out accuracy': classifier.leaveOneOutAccuracy,
  'Mean confidence': confidences.reduce((total, value) => total + value) / labels.length,
  'Fit, s': fitting,
  'Predict, s': predicting,
  'Peak, MB': peakMegabytes,
  'Pooled convolution, ms an entry': (1000 * convolving) / ((IMAGES * (IMAGES + 1)) / 2),
});
