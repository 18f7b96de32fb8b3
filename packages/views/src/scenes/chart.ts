import { extent } from '@bochner/numerics';
import type { ChartLayer, ChartPanel, ChartView, Range } from '../figure.js';
import { unpack } from '../values.js';
import { domainOf, FEW_POINTS, namedTicks, positive, visible } from './axes.js';
import { formatNumber, formatSpan, optional } from './format.js';
import type { Axis, Fact, Layer, Panel, Part, Settings } from './scene.js';

// A log axis is offered for values that span at least this factor.
const WORTH_A_LOG = 20;
const LEAST_SWITCHES = 3;
const MOST_SWITCHES = 10;

const isScatter = ({ mark, tone }: Layer): boolean => !tone && ['points', 'cloud', 'path'].includes(mark);
const standsOnZero = ({ mark }: Pick<Layer, 'mark'>): boolean => mark === 'bars' || mark === 'columns';

function layerOf(stored: ChartLayer, { xTitle, yTitle, xNames, xLog, yLog }: ChartPanel): Layer {
  const [x, y] = [unpack(stored.x), unpack(stored.y)];
  const [lower, upper] = [stored.lower, stored.upper].map((values) => values && unpack(values));
  const label = String(stored.label);
  const up = (values: Float64Array): Float64Array => (yLog ? positive(values) : values);
  const describe = (at: number): Fact[] => [
    ...(label === yTitle ? [] : [['', label] as Fact]),
    [String(xTitle), xNames ? String(xNames[Math.round(x[at])]) : formatNumber(x[at], 10)],
    [String(yTitle), formatNumber(y[at])],
    ...(lower && upper ? [['Interval', formatSpan(lower[at], upper[at])] as Fact] : []),
  ];
  return {
    mark: stored.mark,
    label,
    tone: stored.tone,
    thickness: Number(stored.thickness),
    x: xLog ? positive(x) : x,
    y: up(y),
    lower,
    upper,
    describe: stored.tone === 'grey' ? undefined : describe,
  };
}

function xAxisOf({ xTitle, xLog, xNames }: ChartPanel, layers: Layer[]): Axis {
  const axis = { title: String(xTitle), log: Boolean(xLog), link: `x ${xTitle}` };
  if (xNames) return { ...axis, domain: [-0.5, xNames.length - 0.5], ticks: namedTicks(xNames) };
  const areLines = layers.every(
    ({ mark, x }) => x.length > FEW_POINTS && ['line', 'thin', 'dashed', 'band'].includes(mark),
  );
  const positions = layers.map(({ x }) => x);
  return {
    ...axis,
    domain: domainOf(positions, xLog, areLines ? 0 : 0.03),
    whole: layers.some(standsOnZero) || positions.every((x) => x.every(Number.isInteger)),
  };
}

function yAxisOf({ yTitle, yLog }: ChartPanel, layers: Layer[], x: Range): Axis {
  const base = layers.some(standsOnZero) && !yLog ? [0] : [];
  const fit = (range?: Range): Range => {
    const lists = layers.flatMap((layer) =>
      [layer.y, layer.lower, layer.upper].map((list) => (range ? visible(layer, list, range) : list)),
    );
    const [low, high] = domainOf([base, ...lists], yLog, 0.05);
    return [base.length > 0 && domainOf([base, ...lists])[0] === 0 ? 0 : low, high];
  };
  const axis = { title: String(yTitle), log: Boolean(yLog) };
  return layers.some(isScatter) && layers.every((layer) => isScatter(layer) || layer.tone)
    ? { ...axis, domain: fit(), link: `y ${yTitle}` }
    : { ...axis, domain: fit(x), fit };
}

/** The reader's choice of a log axis, where all panels have the same kind and it would tell something. */
function logChoice(panels: ChartPanel[], axis: 'x' | 'y', settings: Settings): boolean | undefined {
  const kinds = new Set(panels.map((panel) => Boolean(panel[`${axis}Log`])));
  const layers = panels.flatMap(({ layers }) => layers);
  const lists = layers.map((layer) => unpack(layer[axis]));
  const [low, high] = domainOf(lists, true);
  const isWorthwhile =
    lists.every((list) => !(extent(list)[0] < 0)) && high >= WORTH_A_LOG * low && !layers.some(standsOnZero);
  if (kinds.size > 1 || panels.some(({ square, xNames }) => square || (axis === 'x' && xNames))) return undefined;
  return isWorthwhile || kinds.has(true) ? settings.isOn(`log ${axis}`, `Log ${axis}`, kinds.has(true)) : undefined;
}

export function chartScene(view: ChartView, settings: Settings): Part {
  const [xLog, yLog] = (['x', 'y'] as const).map((axis) => logChoice(view.panels, axis, settings));
  const stored = view.panels.map((panel) => ({
    ...panel,
    xLog: !panel.xNames && (xLog ?? panel.xLog),
    yLog: yLog ?? panel.yLog,
  }));
  const labels = (layers: ChartLayer[]): string[] => [...new Set(layers.map(({ label }) => String(label)))];
  const palette = labels(stored.flatMap(({ layers }) => layers).filter(({ tone }) => !tone));
  const overlaid = Math.max(...stored.map(({ layers }) => labels(layers.filter(({ tone }) => !tone)).length));
  const shown =
    overlaid >= LEAST_SWITCHES && palette.length <= MOST_SWITCHES ? settings.shownOf(palette) : new Set(palette);
  const layers = stored.map((panel) =>
    panel.layers.filter(({ label, tone }) => tone || shown.has(String(label))).map((layer) => layerOf(layer, panel)),
  );
  const panels = stored.map((panel, index): Panel => {
    const alongX = layers.filter((_, other) => stored[other].xTitle === panel.xTitle);
    const alike = layers.filter((_, at) => stored[at].xTitle === panel.xTitle && stored[at].yTitle === panel.yTitle);
    const x = xAxisOf(panel, alongX.flat());
    const y = yAxisOf(panel, alike.flat(), x.domain);
    const own = { title: optional(panel.title), layers: layers[index] };
    if (!panel.square) return { ...own, x, y };
    const reach = Math.max(...[...x.domain, ...y.domain].map(Math.abs));
    const domain = [-reach, reach] as const;
    return { ...own, aspect: 1, x: { ...x, domain }, y: { title: y.title, domain, link: `y ${y.title}` } };
  });
  const isCut = stored.some((panel) => panel.yLog && panel.layers.some(({ y }) => extent(unpack(y))[0] <= 0));
  return { panels, palette, captions: isCut ? ['The log axis leaves out values that are not positive.'] : [] };
}
