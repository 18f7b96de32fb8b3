import { describeBandPowers, describeClassifiers, describePeaks, describeTone } from '../wording.js';
import { describeDatasets, describeEpochs, describeRecordings, describeSplits } from './data.js';
import { describeCrossValidations, describeScores } from './scores.js';

/** The results that are better read than drawn, alone or in a list. */
export const DESCRIBERS = new Map<unknown, (results: never[]) => string>([
  ['peak', describePeaks],
  ['tone', (tones) => tones.map(describeTone).join('\n\n')],
  ['bandPower', describeBandPowers],
  ['gpClassifier', describeClassifiers],
  ['dataset', describeDatasets],
  ['split', describeSplits],
  ['recording', describeRecordings],
  ['epochs', describeEpochs],
  ['scores', describeScores],
  ['crossValidation', describeCrossValidations],
]);
