import { describeBandPowers, describeClassifiers, describePeaks } from '../wording.js';
import { describeDatasets, describeEpochs, describeSplits } from './data.js';
import { describeCrossValidations, describeScores } from './scores.js';

/** The results that are better read than drawn, alone or in a list. */
export const DESCRIBERS = new Map<unknown, (results: never[]) => string>([
  ['peak', describePeaks],
  ['bandPower', describeBandPowers],
  ['gpClassifier', describeClassifiers],
  ['dataset', describeDatasets],
  ['split', describeSplits],
  ['epochs', describeEpochs],
  ['scores', describeScores],
  ['crossValidation', describeCrossValidations],
]);
