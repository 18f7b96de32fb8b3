// The cell that gives what an explorer shows. Its subject has been checked, and all texts are quoted.
import { unpack } from '../values.js';
import { ACTIVATIONS, adjusted, callsIn, isAmong } from './calls.js';
import type { Architecture, Call, NetworkSubject, SeriesSubject, Subject } from './explorer.js';
import { DRAWS, TIME_POWERS, timeOf, PLOTS } from './recipe.js';

function literal(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return /^[\w ]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
  if (Array.isArray(value) || value instanceof Float64Array) return `[${Array.from(value, literal).join(', ')}]`;
  const fields = Object.entries(value as object).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([name, field]) => `${name}: ${literal(field)}`).join(', ')} }`;
}

function cell(imports: string[], lines: string[]): string {
  return [`import { ${[...new Set(imports)].sort().join(', ')} } from 'bochner';`, '', ...lines].join('\n');
}

/** The notebook's name for some data, unless the cell would hide it behind a name of its own. */
function unlessHidden(name: string | undefined, declared: string[]): string | undefined {
  return name && !declared.includes(name.split('.')[0]) ? name : undefined;
}

function seriesCode(subject: SeriesSubject): string {
  const { names, options, settings } = subject;
  const { first, last, order, prior } = settings;
  const values = unpack(subject.values);
  const imports = ['bayesianAr', 'plot'];
  const lines: string[] = [];
  let data = unlessHidden(names.series, [...imports, 'fit']);
  if (!data) {
    imports.push('series');
    data = 'signal';
    const samples = unlessHidden(names.values, [...imports, 'fit', data]) ?? literal(values);
    lines.push(`const ${data} = series(${samples}, ${literal(options)});`);
  }
  const ends = {
    from: first > 0 ? timeOf(subject, first, 'from') : undefined,
    to: last < values.length - 1 ? timeOf(subject, last, 'to') : undefined,
  };
  const stretch = (ends.from ?? ends.to) === undefined ? data : `${data}.slice(${literal(ends)})`;
  return cell(imports, [
    ...lines,
    `const fit = bayesianAr(${stretch}, ${literal({ order, prior, draws: DRAWS })});`,
    'plot(fit)',
  ]);
}

const functionOf = (call: string): string => (call === 'rbf' ? 'rbfActivation' : call);

function callCode({ call, options, branches }: Call): string {
  const parts =
    branches?.map((branch) => `[${branch.map(callCode).join(', ')}]`) ?? (options ? [literal(options)] : []);
  return `${functionOf(call)}(${parts.join(', ')})`;
}

/** The options of `mlp`, if it can make this network. */
function asMlp({ before, block, after }: Architecture, hiddenLayers: number): object | undefined {
  const [[hidden, activation], [top]] = [block, after];
  const isPlain = before.length === 0 && block.length === 2 && after.length === 1;
  if (!isPlain || hidden.call !== 'dense' || top.call !== 'dense') return undefined;
  if (!isAmong(ACTIVATIONS)(activation) || activation.options) return undefined;
  const { width, ...weights } = hidden.options ?? {};
  const { width: outputs, ...topWeights } = top.options ?? {};
  const isUniform = Object.keys({ ...weights, ...topWeights }).every((name) => weights[name] === topWeights[name]);
  return isUniform ? { hiddenLayers, activation: activation.call, width, ...weights, outputs } : undefined;
}

function construction(architecture: Architecture, depth: number): { imports: string[]; code: string } {
  const options = asMlp(architecture, depth);
  if (options) return { imports: ['mlp'], code: `mlp(${literal(options)})` };
  const { before, block, after } = architecture;
  const parts = [
    ...before.map(callCode),
    `repeat(${depth}, ${block.map(callCode).join(', ')})`,
    ...after.map(callCode),
  ];
  return {
    imports: ['serial', 'repeat', ...callsIn(architecture).map(({ call }) => functionOf(call))],
    code: `serial(\n${parts.map((part) => `  ${part},\n`).join('')})`,
  };
}

function networkCode(subject: NetworkSubject): string {
  const { settings, names, labels } = subject;
  const { kernel, noiseVariance, depth } = settings;
  const network = construction(adjusted(subject.architecture, settings), depth);
  const imports = [...network.imports, 'gpRegression', 'kernelFlow', 'linspace', 'plot'];
  const declared = [...imports, 'Examples', 'ndarray', 'network', 'explored', 'gram', 'gp', 'steps', 'descent'];
  const [x, y] = (['x', 'y'] as const).map((part) => {
    const name = unlessHidden(names[part], declared);
    if (name) return name;
    const [values, shape] = [unpack(subject[part]), subject[part].shape].map(literal);
    const isLabelled = part === 'x' && labels;
    imports.push(isLabelled ? 'Examples' : 'ndarray');
    return isLabelled
      ? `new Examples(Float64Array.from(${values}), ${shape}, ${literal(labels)})`
      : `ndarray(${values}, ${shape})`;
  });
  return cell(imports, [
    `const explored = { x: ${x}, y: ${y} };`,
    `const network = ${network.code};`,
    `const gram = network.${kernel}.gram(explored.x);`,
    `const gp = gpRegression(network.${kernel}, explored${noiseVariance === undefined ? '' : `, ${literal({ noiseVariance })}`});`,
    `const steps = linspace(${TIME_POWERS.join(', ')}).map((power) => 10 ** power);`,
    'const descent = kernelFlow(network.ntk, explored, { times: steps });',
    `plot([plot(gram, { eigenvalues: false }), plot(gp), plot(descent, { xScale: '${PLOTS.flow.xScale}' })])`,
  ]);
}

export function codeOf(subject: Subject): string {
  return subject.type === 'series' ? seriesCode(subject) : networkCode(subject);
}
