import { join } from 'node:path';
import { applyScaling, epochFeatures, load, score } from 'bochner';
import { expect, test } from 'vitest';
import { ROOT } from '../../../test/support/processes.js';

test('splits, scores and epochs that version 1 saved still open and work', async () => {
  const { split, scores, validation, epochs } = await load(join(ROOT, 'test/fixtures/saved/v1-evaluation.json'));
  // The training inputs were 1, 3, 1 and 3.
  expect(applyScaling([10, 12], split.scaling)).toAgreeWith([8, 10]);
  expect(score(split.test, ['a', 'a'])).toMatchObject({ accuracy: scores.accuracy, confusion: scores.confusion });
  expect(validation.folds.map(({ groups, accuracy }) => [...groups, accuracy])).toEqual(
    [1, 2, 3].map((group) => [group, 0.5]),
  );
  expect(epochFeatures(epochs, { features: ['spectralPower'] }).x).toAgreeWith([1.25, 5]);
});
