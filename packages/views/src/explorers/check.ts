// An explorer may come from a stranger. What passes here is of a bounded size, and safe to write into code.
import { is, readOptions, sizeOf } from '@bochner/numerics';
import { type Exact, unpack } from '../values.js';
import { ACTIVATIONS, CALLS, callsIn, isAmong, WINDOWED } from './calls.js';
import { type Call, type Explorer, LIMITS, type NetworkSubject, type SeriesSubject, type Subject } from './explorer.js';

const CALLER = 'explore';
const MAX_FIGURES = 3;
const MAX_TEXT = 2000;
const MAX_NESTING = 8;

const isText = is.satisfying<string>(
  `a text of at most ${MAX_TEXT} characters`,
  (value) => typeof value === 'string' && value.length <= MAX_TEXT,
);
const isObject = is.any<object>('an object').needed();
const isList = is.satisfying<unknown[]>('a list', Array.isArray);

/** A variable or a property of one, and so nothing that runs. */
export const isName = is.satisfying<string>(
  'a name such as train.x',
  (value) => isText.accepts(value) && /^[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)?$/.test(value as string),
);

export function requireAtMost(what: string, count: number, limit: number, advice = 'Pass a part of the data.'): void {
  if (count > limit) throw new RangeError(`${CALLER}: ${what} ${count}, and the limit is ${limit}. ${advice}`);
}

function lengthOf(packed: Exact): number | undefined {
  try {
    return unpack(packed).length;
  } catch {
    return undefined;
  }
}

function checkPacked(name: string, packed: Exact, limit: number): void {
  const { shape, values, codes } = readOptions(`${CALLER}: ${name}`, packed, {
    shape: is.listOf(is.integer(1)).needed(),
    values: is.text.needed(),
    codes: is.text,
  });
  requireAtMost(`the number of axes of ${name} is`, shape.length, 4);
  requireAtMost(`the size of ${name} is`, sizeOf(shape), limit);
  if (values.length + (codes?.length ?? 0) > 12 * sizeOf(shape) + 12 || lengthOf(packed) !== sizeOf(shape))
    throw new RangeError(`${CALLER}: ${name} does not have the shape [${shape.join(', ')}].`);
}

function checkSeries(subject: SeriesSubject): void {
  checkPacked('the series', subject.values, LIMITS.samples);
  const last = unpack(subject.values).length - 1;
  readOptions(CALLER, subject.names, { series: isName, values: isName });
  readOptions(CALLER, subject.options, {
    fs: is.positive.needed(),
    start: is.number.needed(),
    timeUnit: isText,
    unit: isText,
    name: isText,
  });
  const { prior } = readOptions(CALLER, subject.settings, {
    first: is.integer(0, last).needed(),
    last: is.integer(0, last).needed(),
    order: is.integer(1, LIMITS.order),
    prior: is.any("an object or 'gridSearch'"),
  });
  const positive = is.positive.needed();
  if (prior !== undefined && prior !== 'gridSearch')
    readOptions(`${CALLER}: prior`, prior, { lambda: positive, alpha: positive, beta: positive });
}

const isWord = is.satisfying('a word', (value) => typeof value === 'string' && /^[a-zA-Z]{1,20}$/.test(value));
const isWindow = is.satisfying(
  `one or two whole numbers up to ${LIMITS.window}`,
  (value) => is.listOf(is.integer(1, LIMITS.window)).accepts(value) && (value as number[]).length <= 2,
);
const isOption = is.either(is.number, is.either(isWord, isWindow));

function checkCalls(calls: Call[], nesting: number): void {
  readOptions(CALLER, { layers: calls }, { layers: isList.needed() });
  requireAtMost('the nesting of branches is', nesting, MAX_NESTING, 'Use a simpler network.');
  for (const layer of calls) {
    const rules = { call: is.oneOf(CALLS).needed(), options: is.any<object>('an object'), branches: isList };
    const { call, options = {}, branches = [] } = readOptions(`${CALLER}: a layer`, layer, rules);
    const names = Object.keys(options).filter(isWord.accepts);
    readOptions(`${CALLER}: ${call}`, options, Object.fromEntries(names.map((name) => [name, isOption])));
    for (const branch of branches) checkCalls(branch as Call[], nesting + 1);
  }
}

/** The limits on the data, which `explore` can check before it packs them. */
export function checkShapes(x: readonly number[], y: readonly number[]): void {
  requireAtMost('the number of examples is', x[0], LIMITS.examples);
  requireAtMost('the size of x is', sizeOf(x), LIMITS.numbers);
  requireAtMost('the number of outputs is', sizeOf(y.slice(1)), LIMITS.outputs);
  if (x[0] !== y[0]) throw new RangeError(`${CALLER}: there are ${x[0]} examples in x but ${y[0]} in y.`);
}

function checkNetwork({ architecture, x, y, labels, names, settings }: NetworkSubject): void {
  readOptions(CALLER, { architecture }, { architecture: isObject });
  checkPacked('x', x, LIMITS.numbers);
  checkPacked('y', y, LIMITS.numbers);
  checkShapes(x.shape, y.shape);
  readOptions(CALLER, { labels }, { labels: is.listOf(is.either(is.number, isText)) });
  if (labels && labels.length !== x.shape[0]) throw new RangeError(`${CALLER}: expected a label for each example.`);
  readOptions(CALLER, names, { x: isName, y: isName });
  readOptions(CALLER, settings, {
    depth: is.integer(1, LIMITS.depth).needed(),
    activation: is.oneOf(ACTIVATIONS),
    weightStd: is.nonNegative,
    biasStd: is.nonNegative,
    kernel: is.oneOf(['ntk', 'nngp']).needed(),
    noiseVariance: is.nonNegative,
  });
  for (const calls of [architecture.before, architecture.block, architecture.after]) checkCalls(calls, 0);
  const calls = callsIn(architecture);
  requireAtMost('the number of distinct layers is', calls.length, LIMITS.layers, 'Use a simpler network.');
  if (calls.some(isAmong(WINDOWED)))
    requireAtMost(
      'the number of positions in an example is',
      sizeOf(x.shape.slice(1, -1)),
      LIMITS.positions,
      'Shrink the examples.',
    );
}

export function checkSubject(subject: Subject): void {
  readOptions(CALLER, { type: subject.type }, { type: is.oneOf(['series', 'network']).needed() });
  if (subject.type === 'series') checkSeries(subject);
  else checkNetwork(subject);
}

/** Throws unless `data` is a sound explorer. Its figures are checked where they are drawn. */
export function readExplorer(data: unknown): Explorer {
  const { version, subject, figures, summary } = (data ?? {}) as Explorer;
  if (version > 1) throw new RangeError('It was made by a newer version of Bochner. Update to see it.');
  readOptions(
    CALLER,
    { version, subject, figures, summary },
    { version: is.integer(1).needed(), subject: isObject, figures: isList.needed(), summary: isText.needed() },
  );
  requireAtMost('the number of figures is', figures.length, MAX_FIGURES, '');
  checkSubject(subject);
  return data as Explorer;
}
