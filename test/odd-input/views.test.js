import * as b from 'bochner';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });

testOddInput({ 'plot of a series': (x) => b.plot(b.series(x)).description }, good, SERIES);
testOddInput({ 'plot of a matrix': (x) => b.plot(net.ntk.gram(x)).description }, rows, EXAMPLES);
