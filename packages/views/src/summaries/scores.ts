import { extent, type Label, type NDArray, type Result } from '@bochner/numerics';
import { counted, withWarnings } from '../wording.js';

const share = (value: number): string => `${(100 * value).toFixed(1)}%`;
const figure = (value: number): string => String(Number(value.toPrecision(3)));

const MEASURES = {
  accuracy: ['Accuracy', share],
  balancedAccuracy: ['Balanced accuracy', share],
  f1: ['F1', figure],
  auc: ['Area under ROC', figure],
  logLoss: ['Log loss', figure],
  brier: ['Brier score', figure],
  mse: ['Mean squared error', figure],
  mae: ['Mean absolute error', figure],
  r2: ['R²', figure],
} as const;

type Name = keyof typeof MEASURES;

/** What is read of scores. Their package lies beside this one, and cannot be imported. */
interface Measures extends Partial<Record<Name, number>> {
  count: number;
  byClass?: readonly { label: Label }[];
  confusion?: NDArray;
}

interface Validation extends Result, Measures {
  method: string;
  grouped: boolean;
  folds: readonly Measures[];
}

const MOST_TABULATED = 12;
const METHODS = new Map([
  ['time', 'time-ordered'],
  ['leaveOneOut', 'leave-one-out'],
]);

function confusionLines({ byClass, confusion }: Measures): string[] {
  if (!byClass || !confusion || byClass.length > MOST_TABULATED) return [];
  const labels = byClass.map(({ label }) => String(label));
  const rows = [
    ['True ↓  predicted →', ...labels],
    ...labels.map((label, row) => [label, ...labels.map((_, column) => String(confusion.get(row, column)))]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const padded = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column] + 2);
  return ['', ...rows.map((cells) => cells.map(padded).join(''))];
}

/** The main score also gets its range over `folds`. */
function measureLines(measures: Measures, folds: readonly Measures[] = []): string[] {
  // How far a classifier's outputs lie from one-hot rows is worth one line, not three.
  const hidden = measures.accuracy === undefined ? [] : ['mae', 'r2'];
  const names = (Object.keys(MEASURES) as Name[]).filter(
    (name) => measures[name] !== undefined && !hidden.includes(name),
  );
  const lines = names.map((name, index) => {
    const [title, format] = MEASURES[name];
    const range = index === 0 && folds.length > 1 && extent(folds.map((fold) => fold[name] ?? NaN)).map(format);
    return `${title.padEnd(21)}${format(measures[name]!)}${range ? `  (${range.join(' to ')} by split)` : ''}`;
  });
  return [...lines, ...confusionLines(measures)];
}

export function describeScores(all: readonly (Result & Measures)[]): string {
  return withWarnings(
    all.map((scores) => [`Scores on ${counted(scores.count, 'example')}`, ...measureLines(scores)].join('\n')),
    all,
  );
}

export function describeCrossValidations(all: readonly Validation[]): string {
  const paragraphs = all.map((validation) => {
    const { count, folds, method, grouped } = validation;
    const splits = counted(folds.length, `${METHODS.get(method) ?? method} split`);
    const heading = `${counted(count, 'held-out prediction')} from ${splits}${grouped ? ' of whole groups' : ''}`;
    return [heading, ...measureLines(validation, folds)].join('\n');
  });
  return withWarnings(paragraphs, all);
}
