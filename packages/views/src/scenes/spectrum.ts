import { tabulate } from '@bochner/numerics';
import type { Range, SpectrumCurve, SpectrumView, StoredBand } from '../figure.js';
import { unpack, type Values } from '../values.js';
import { frequencyUnit, percent, plural, withUnit } from '../wording.js';
import { domainOf, positive, visible } from './axes.js';
import { meterOf, quantileOf } from './band-power.js';
import { formatNumber, formatSpan, optional, powerTitle } from './format.js';
import type { Fact, Layer, Part, Settings } from './scene.js';

interface Shown {
  inDecibels: boolean;
  xLog: boolean;
  draws: boolean;
  peaks: boolean;
  timeUnit?: string;
  powerUnit?: string;
  bandOf(curve: SpectrumCurve): StoredBand | undefined;
}

function bandName({ level, band }: StoredBand): string {
  return `${percent(Number(level))} ${band === 'simultaneous' ? band : 'pointwise'} band`;
}

/** The reader's level and kind of band. A curve that has no such band keeps its own. */
function chooseBand(curves: SpectrumCurve[], settings: Settings): { level: number; bandOf: Shown['bandOf'] } {
  const offered = curves.map(({ bands = [] }) => bands).reduce((a, b) => (b.length > a.length ? b : a), []);
  if (offered.length === 0) return { level: 0.95, bandOf: () => undefined };
  const levels = [...new Set(offered.map(({ level }) => Number(level)))].sort((a, b) => a - b);
  const names = levels.map(percent);
  const level = levels[names.indexOf(settings.choose('slider', 'level', 'Level', names, percent(offered[0].level)))];
  const kinds = ['pointwise', 'simultaneous'].filter((kind) => offered.some(({ band }) => band === kind));
  const kind = settings.choose('menu', 'band', 'Band', kinds, offered[0].band);
  return { level, bandOf: ({ bands }) => bands?.find((it) => it.level === level && it.band === kind) ?? bands?.[0] };
}

function layersOf(curve: SpectrumCurve, shown: Shown): Layer[] {
  const { inDecibels, timeUnit } = shown;
  const up = (values: Values): Float64Array =>
    inDecibels ? positive(unpack(values)).map((value) => 10 * Math.log10(value)) : unpack(values);
  const label = String(curve.label);
  const x = shown.xLog ? positive(unpack(curve.frequency)) : unpack(curve.frequency);
  const y = up(curve.power);
  const band = shown.bandOf(curve);
  const [lower, upper] = band ? [up(band.lower), up(band.upper)] : [];
  const unit = inDecibels ? ' dB' : shown.powerUnit ? ` ${shown.powerUnit}` : '';
  const describe = (at: number): Fact[] => [
    ['', label],
    ['Frequency', `${formatNumber(x[at], 6)} ${frequencyUnit(timeUnit)}`],
    ['Period', `${formatNumber(1 / x[at])} ${plural(timeUnit)}`],
    ['Power', formatNumber(y[at], 4) + unit],
    ...(band ? [[`${percent(Number(band.level))} band`, formatSpan(lower![at], upper![at]) + unit] as Fact] : []),
  ];
  const mark = curve.background ? 'thin' : band ? 'band' : 'line';
  const layers: Layer[] = [{ mark, label, tone: curve.background ? 'grey' : undefined, x, y, lower, upper, describe }];
  if (shown.draws && curve.draws) {
    const draws = up(curve.draws);
    // Each draw is followed by a gap.
    const run = x.length + 1;
    const length = (draws.length / x.length) * run;
    layers.unshift({
      mark: 'draws',
      label,
      x: tabulate(length, (at) => x[Math.min(at % run, x.length - 1)]),
      y: tabulate(length, (at) => (at % run < x.length ? draws[at - Math.floor(at / run)] : NaN)),
    });
  }
  if (shown.peaks && curve.peaks?.length) {
    const [at, power, from, to] = (['frequency', 'power', 'lower', 'upper'] as const).map((field) =>
      curve.peaks!.map((peak) => peak[field]),
    );
    const text = curve.peaks.map((peak) => String(peak.label));
    layers.push({
      mark: 'peaks',
      label,
      tone: 'ink',
      x: unpack(at),
      y: up(power),
      lower: unpack(from),
      upper: unpack(to),
      text,
      describe: (index) => [
        ['', `Peak of ${label}`],
        ['At', text[index]],
        ['Power', formatNumber(up(power)[index], 4) + unit],
      ],
    });
  }
  return layers;
}

function powerDomain(all: Layer[], inDecibels: boolean, range: Range): Range {
  const curves = all.filter(({ mark }) => mark !== 'peaks' && mark !== 'draws');
  const tops = [
    ...curves.map((layer) => visible(layer, layer.y, range)),
    ...all
      .filter(({ mark }) => mark === 'peaks')
      .map(({ x, y }) => y.filter((_, at) => x[at] >= range[0] && x[at] <= range[1])),
  ];
  const [, high] = domainOf([...tops, ...curves.map((layer) => visible(layer, layer.upper, range))]);
  // Near a sharp peak the band's top is so high that a linear axis would flatten everything else.
  if (!inDecibels) return [0, Math.min(1.05 * high, 1.5 * domainOf(tops)[1])];
  // A periodogram is near zero at its first bin, and here and there by chance.
  const floors = curves.map((layer) =>
    quantileOf(
      visible(layer, layer.lower ?? layer.y, range)!
        .filter(Number.isFinite)
        .sort(),
      0.02,
    ),
  );
  const [low] = domainOf([floors, [high]]);
  return [low - 0.08 * (high - low) - 1, high + 0.05 * (high - low) + 1];
}

export function spectrumScene(view: SpectrumView, settings: Settings): Part {
  const { level, bandOf } = chooseBand(view.curves, settings);
  const shown: Shown = {
    bandOf,
    inDecibels: settings.choose('menu', 'scale', 'Power', ['dB', 'linear'], view.scale) === 'dB',
    xLog: settings.choose('menu', 'frequency', 'Frequency', ['linear', 'log'], view.xLog ? 'log' : 'linear') === 'log',
    draws: view.curves.some(({ draws }) => draws) && settings.isOn('draws', 'Draws', view.showsDraws),
    peaks: view.curves.some(({ peaks }) => peaks?.length) && settings.isOn('peaks', 'Peaks', true),
    timeUnit: optional(view.timeUnit),
    powerUnit: optional(view.powerUnit),
  };
  const labels = [...new Set(view.curves.map(({ label }) => String(label)))];
  const on = labels.length > 1 ? settings.shownOf(labels) : new Set(labels);
  const curves = view.curves.filter(({ label }) => on.has(String(label)));
  const layers = new Map(curves.map((curve) => [curve, layersOf(curve, shown)]));
  const all = [...layers.values()].flat();
  const domain = domainOf(
    view.curves.map(({ frequency }) => unpack(frequency)),
    shown.xLog,
  );
  const x = { title: withUnit('Frequency', frequencyUnit(shown.timeUnit)), domain, log: shown.xLog, link: 'frequency' };
  const fit = (range: Range): Range => powerDomain(all, shown.inDecibels, range);
  const y = {
    title: powerTitle(String(view.quantity ?? 'Power'), shown.inDecibels, shown.powerUnit),
    domain: fit(domain),
    fit,
  };
  const foreground = view.curves.filter(({ background }) => !background);
  const places = [...new Set(foreground.map(({ panel }) => panel))];
  const panels = places.map((place) => {
    const own = curves.filter(({ panel }) => (panel ?? place) === place);
    return {
      title: places.length > 1 ? String(foreground.find(({ panel }) => panel === place)!.label) : undefined,
      x,
      y,
      layers: own
        .flatMap((curve) => layers.get(curve)!)
        .sort((a, b) => Number(a.mark === 'peaks') - Number(b.mark === 'peaks')),
      meter: meterOf(view, own, level),
    };
  });
  const banded = curves.filter(bandOf);
  const names = banded.map((curve) => bandName(bandOf(curve)!));
  const captions =
    new Set(names).size === 1
      ? [`Posterior median with its ${names[0]}.`]
      : banded.map(({ label }, index) => `${label}: median with its ${names[index]}.`);
  if (all.some(({ mark }) => mark === 'draws')) captions.push(`${captions.pop()} Thin lines are draws.`);
  return { panels, palette: foreground.map(({ label }) => String(label)), captions };
}
