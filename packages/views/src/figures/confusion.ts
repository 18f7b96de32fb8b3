import type { GpClassifier } from '@bochner/kernels';
import { argmax, blockOf, type Label, type NDArray, type Result, rowOf, sum } from '@bochner/numerics';
import { LIMITS, requireAtMost } from '../scenes/limits.js';
import { pack } from '../values.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

/** What a figure needs of scores. */
interface Scored extends Result<'scores' | 'crossValidation'> {
  byClass?: readonly { label: Label }[];
  confusion?: NDArray;
}

interface Confusion {
  name: string;
  predicted: string;
  classes: readonly Label[];
  counts: Float64Array;
}

const LEFT_OUT_EXAMPLES = 1000;

function leftOut({ classes, regression }: GpClassifier): Confusion {
  const { indices, mean } = regression.leaveOneOut({ examples: LEFT_OUT_EXAMPLES });
  const counts = new Float64Array(classes.length ** 2);
  indices.forEach((example, row) => {
    counts[argmax(rowOf(blockOf(regression.y), example)) * classes.length + argmax(rowOf(blockOf(mean), row))]++;
  });
  return { name: regression.kernel.name, predicted: 'Predicted when left out', classes, counts };
}

function scored({ kind, byClass, confusion }: Scored): Confusion {
  if (!byClass || !confusion) throw new TypeError('plot: only the scores of a classifier have a figure.');
  const name = kind === 'scores' ? 'Test set' : 'Held out';
  return { name, predicted: 'Predicted', classes: byClass.map(({ label }) => label), counts: confusion.data };
}

/** How often each label is predicted as each other. */
export function drawConfusions(results: (GpClassifier | Scored)[], options: PlotOptions): Drawing {
  const confusions = results.map((result) => (result.kind === 'gpClassifier' ? leftOut(result) : scored(result)));
  requireAtMost('cells', sum(Float64Array.from(confusions, ({ counts }) => counts.length)), LIMITS.cells);
  const titles = labelsOf(
    confusions.map(({ name }) => name),
    options,
  );
  const panels = confusions.map(({ classes, counts, predicted }, index) => {
    const right = sum(counts.filter((_, at) => at % (classes.length + 1) === 0));
    const axis = { count: classes.length, names: classes.map(String) };
    return {
      title: `${titles[index]}: ${((100 * right) / sum(counts)).toFixed(1)}% right`,
      rows: { ...axis, title: 'Label' },
      columns: { ...axis, title: predicted },
      values: pack(counts),
    };
  });
  return {
    title: '',
    description: `Confusion matrix. ${panels.map(({ title }) => title).join('; ')}.`,
    view: { type: 'heatMap', valueTitle: 'Examples', areCounts: true, panels },
  };
}
drawConfusions.kinds = ['gpClassifier', 'scores', 'crossValidation'];
