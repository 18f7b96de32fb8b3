// A ReLU NTK on all of MNIST, whose kernel is too large to factorise in 24 GB: npm run bench:mnist
import { gpClassification, mlp, mnist, score } from 'bochner';

const { train, test } = await mnist();
const { ntk } = mlp({ hiddenLayers: 3, weightStd: Math.SQRT2, biasStd: 0.05 });
const start = performance.now();
const classifier = gpClassification(ntk, train);
const fitted = performance.now();
const { accuracy } = score(test, classifier);

console.log(classifier.warnings.join('\n'));
console.table({
  'Test accuracy': accuracy,
  'Held-out accuracy': classifier.leaveOneOutAccuracy,
  'Fit, s': (fitted - start) / 1000,
  'Predict, s': (performance.now() - fitted) / 1000,
  'Peak, GB': (process.resourceUsage().maxRSS * 1024) / 1e9,
});
