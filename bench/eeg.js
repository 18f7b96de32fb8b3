// The accuracies in docs/eeg.md. `node bench/eeg.js 20` also integrates the variances out on 20 splits, which takes minutes.
import { eegAlzheimer } from 'bochner';
import { accuracyOf, FEATURES, RANDOM_EPOCHS } from '../test/support/eeg-study.js';

const slowRepeats = Number(process.argv[2] ?? 0);
const COLUMNS = {
  relu: { ...RANDOM_EPOCHS, repeats: 50 },
  tanh: { ...RANDOM_EPOCHS, repeats: 50, activation: 'tanh' },
  ...(slowRepeats > 0 && { 'integrated out': { ...RANDOM_EPOCHS, repeats: slowRepeats, marginalize: true } }),
  'new person': { folds: 'each' },
};

for (const feature of FEATURES) {
  const data = await eegAlzheimer({ feature });
  const cells = Object.entries(COLUMNS).map(([name, how]) => `${name} ${accuracyOf(data, how).toFixed(3)}`);
  console.log(feature.padEnd(15), cells.join('   '));
}
