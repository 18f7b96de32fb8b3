// The expected accuracies are from an independent implementation, with random splits of its own.
import { eegAlzheimer } from 'bochner';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { accuracyOf, RANDOM_EPOCHS } from '../support/eeg-study.js';
import { hasOutsideData } from '../support/outside-data.js';

const EXPECTED = {
  lempelZiv: { relu: 0.952, tanh: 0.948, newPerson: 0.61 },
  relativePower: { relu: 0.985, tanh: 0.984, newPerson: 0.8 },
  higuchi: { relu: 0.982, tanh: 0.978, newPerson: 0.6 },
  spectralPower: { relu: 0.988, tanh: 0.95, newPerson: 0.51 },
  sampleEntropy: { relu: 0.947, tanh: 0.951, newPerson: 0.64 },
};

describe.runIf(hasOutsideData('eeg-alzheimer'))('the EEG study, which needs eeg-alzheimer in BOCHNER_DATA', () => {
  // No address, so that a missing table is not fetched.
  beforeAll(() => void vi.stubEnv('BOCHNER_MIRROR', 'none'));

  test.each(Object.entries(EXPECTED))('%s', async (feature, expected) => {
    const data = await eegAlzheimer({ feature });
    for (const activation of ['relu', 'tanh']) {
      const accuracy = accuracyOf(data, { ...RANDOM_EPOCHS, activation, repeats: 50 });
      expect(Math.abs(accuracy - expected[activation]), `${activation} has ${accuracy}`).toBeLessThan(0.015);
    }
    expect(Math.abs(accuracyOf(data, { folds: 'each' }) - expected.newPerson)).toBeLessThan(0.05);
  });

  // A fit takes seconds, so this takes the table that gains most, and tests each row once.
  test('sampleEntropy, with the variances and the noise integrated out', async () => {
    const data = await eegAlzheimer({ feature: 'sampleEntropy' });
    expect(Math.abs(accuracyOf(data, { marginalize: true, folds: 7, ignoreGroups: true }) - 0.961)).toBeLessThan(0.015);
  });
});
