import * as b from 'bochner';
import { EXAMPLES, good, rows, testOddInput } from '../support/odd-input.js';

const labelled = (x) => ({ x, labels: good.slice(0, x?.length).map((_, row) => row % 2) });
const ON_EXAMPLES = {
  split: (x) => b.split(labelled(x), { test: 0.3 }),
  fitScaling: (x) => b.applyScaling(x, b.fitScaling(x)),
};

testOddInput(ON_EXAMPLES, rows, EXAMPLES);
