import { is, readOptions } from '@bochner/numerics';
import { type Credit, dataset, type LabeledDataset } from '../dataset.js';
import { numberRows } from './number-rows.js';
import { outsideText } from './outside-data.js';

const REPOSITORY =
  'https://raw.githubusercontent.com/KrishnaRoman/Deep-Gaussian-Processes/d8dac33d13263de6f6302a158fd8869f2505f40d';

const TABLES = {
  lempelZiv: ['Lempel_Ziv_Complexity', '95136f3e776c27aae8c3db18d03c11f64b649a4bf7646a46cf905b6405f13757'],
  relativePower: ['Relative_Power', 'c0329334ef5a6ec8d732321bf6e5afc4507b7f41f640cde7bab9872e8458b351'],
  higuchi: ['Higuchi_Fractal_Dimension', 'ec566da324f7c1606f4518beabbb5712cec1fbaf4e14c0ed202f2efe5d59444a'],
  spectralPower: ['Power_Spectral_Density', '67933d922faa1e95cd0f38c99e6920eb43d1c368dcd0173a450c4aebd78fdf84'],
  sampleEntropy: ['Sample_Entropy', '8ec7988c44adcc4e070a8c063add6a1bde99e24aa4e9aa9cfa55fc4ada687121'],
};

/** Which of the five tables of `eegAlzheimer`. */
export type EegFeature = keyof typeof TABLES;

/** One of the tables of `eegAlzheimer`. */
export interface EegTable extends LabeledDataset {
  /** The inferred person of each epoch, from 1 to 20. */
  groups: readonly number[];
}

/** In the order of the rows. The tables name nobody: docs/eeg.md says how these were inferred. */
const ROWS_PER_PERSON = [25, 25, 10, 33, 22, 21, 18, 38, 10, 10, 19, 39, 28, 28, 40, 40, 37, 37, 17, 17];

const CREDIT: Credit = {
  source:
    'github.com/KrishnaRoman/Deep-Gaussian-Processes. Features by Martínez-Arias et al. (2020), from the recordings at osf.io/jbysn',
  license: 'None stated',
  citation:
    'Román, Cumbicus, Infante and Fonseca-Delgado (2022). Revista de Matemática: Teoría y Aplicaciones 29(2), 289–312.',
};

/**
 * One of the five tables of Román et al. (2022): a feature of 514 EEG epochs, labelled 'Alzheimer' or 'control'. The
 * groups are 20 people, inferred from the order of the rows. The default `feature` is 'relativePower'.
 */
export async function eegAlzheimer(options: { feature?: EegFeature } = {}): Promise<EegTable> {
  const { feature } = readOptions('eegAlzheimer', options, {
    feature: is.oneOf(Object.keys(TABLES) as EegFeature[]).or('relativePower'),
  });
  const [title, sha256] = TABLES[feature];
  const name = `${title}.csv`;
  const file = { folder: 'eeg-alzheimer', name, url: `${REPOSITORY}/${name}`, sha256 };
  const { text, warnings } = await outsideText('eegAlzheimer', file);
  const rows = numberRows(text);
  const groups = ROWS_PER_PERSON.flatMap((count, person) => new Array<number>(count).fill(person + 1));
  const table = dataset({
    x: rows.map((row) => row.slice(0, -1)),
    labels: rows.map((row) => (row.at(-1) === 1 ? 'Alzheimer' : 'control')),
    features: rows[0].slice(1).map((_, column) => `${feature} ${column + 1}`),
    credit: CREDIT,
    warnings: [...warnings, 'The people are inferred from the order of the rows; the tables do not name them.'],
  });
  return { ...table, groups };
}
