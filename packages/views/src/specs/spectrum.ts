import type { SpectrumView } from '../figure.js';
import { frequencyUnit, plural, withUnit } from '../wording.js';
import {
  colourOf,
  columnar,
  type Control,
  finite,
  hoverLayers,
  inks,
  legendOf,
  type Look,
  rangeOf,
  type Spec,
  zoom,
} from './style.js';

export function spectrumControls({ scale }: SpectrumView): Control[] {
  return [{ name: 'scale', label: 'Power', choices: scale === 'linear' ? ['linear', 'dB'] : ['dB', 'linear'] }];
}

function powerDomain({ curves, peaks }: SpectrumView, inDecibels: boolean): [number, number] {
  const tops = finite(
    ...curves.map(({ power }) => power),
    peaks.map(({ power }) => power),
  );
  // Near a sharp peak the band's top is so high that a linear axis would flatten everything else.
  if (!inDecibels) return [0, 1.25 * rangeOf(tops)[1]];
  const decibels = (values: number[]): number[] =>
    values.filter((value) => value > 0).map((value) => 10 * Math.log10(value));
  const [, high] = rangeOf(decibels([...tops, ...finite(...curves.map(({ upper }) => upper))]));
  // A periodogram is near zero at its first bin, and here and there by chance.
  const floors = curves
    .map(({ lower, power }) => decibels(finite(lower ?? power)).sort((a, b) => a - b))
    .map((sorted) => sorted[Math.floor(sorted.length / 50)]);
  const [low] = rangeOf(finite(floors));
  return [low - 0.08 * (high - low) - 1, high + 0.04 * (high - low) + 1];
}

export function spectrumSpec(view: SpectrumView, look: Look): Spec {
  const inDecibels = (look.choices.scale ?? view.scale) !== 'linear';
  const shown = (field: string): Spec => ({
    calculate: inDecibels ? `datum.${field} > 0 ? 10 * log(datum.${field}) / LN10 : null` : `datum.${field}`,
    as: `${field}Shown`,
  });
  const timeUnit = view.timeUnit === undefined ? undefined : String(view.timeUnit);
  const { text, faint } = inks(look);
  const curves = [
    ...view.curves.filter(({ background }) => !background),
    ...view.curves.filter(({ background }) => background),
  ];
  const labels = curves.map(({ label }) => String(label));
  const color = {
    field: 'label',
    type: 'nominal',
    scale: {
      domain: labels,
      range: curves.map(({ background }, index) => (background ? faint : colourOf(index, look))),
    },
    legend: legendOf(look, labels),
  };
  const frequencies = rangeOf(finite(...curves.map(({ frequency }) => frequency)));
  const x = {
    field: 'frequency',
    type: 'quantitative',
    title: withUnit('Frequency', frequencyUnit(timeUnit)),
    scale: { domain: frequencies, nice: false },
    axis: { tickCount: Math.round(look.width / 80) },
  };
  const powerUnit = view.powerUnit && String(view.powerUnit);
  const y = {
    field: 'powerShown',
    type: 'quantitative',
    title: withUnit(
      String(view.quantity ?? 'Power'),
      inDecibels ? (powerUnit ? `dB re 1 ${powerUnit}` : 'dB') : powerUnit,
    ),
    scale: { domain: powerDomain(view, inDecibels), nice: false, zero: false },
    axis: { format: '.6~g' },
  };
  const tooltip = [
    { field: 'label', title: 'Curve' },
    { field: 'frequency', type: 'quantitative', title: 'Frequency', format: '.5~g' },
    { field: 'period', title: 'Period' },
    { field: 'reading', title: 'Power' },
    { field: 'band', title: 'Band' },
  ];
  const suffix = inDecibels ? " + ' dB'" : '';

  const middle = (frequencies[0] + frequencies[1]) / 2;
  return {
    width: look.width - 75,
    height: Math.round(Math.max(220, 0.43 * look.width)),
    layer: [
      {
        ...columnar(
          curves.map((curve) => ({
            ...curve,
            lower: curve.lower ?? [],
            upper: curve.upper ?? [],
            periodUnit: plural(timeUnit),
          })),
          ['frequency', 'power', 'lower', 'upper'],
          ...['power', 'lower', 'upper'].map(shown),
        ),
        encoding: { x, y, color },
        layer: [
          { transform: [{ filter: 'datum.background' }], mark: { type: 'line', strokeWidth: 0.8, clip: true } },
          {
            transform: [{ filter: 'isValid(datum.lower)' }],
            mark: { type: 'area', fillOpacity: 0.25, clip: true },
            encoding: { y: { ...y, field: 'lowerShown' }, y2: { field: 'upperShown' } },
          },
          {
            transform: [{ filter: '!datum.background' }],
            mark: { type: 'line', strokeWidth: 1.8, clip: true },
            params: [zoom('zoom', ['x'])],
          },
          ...hoverLayers('hover', look, ['label', 'frequency'], tooltip, [
            { filter: '!datum.background' },
            {
              calculate: "datum.frequency ? format(1 / datum.frequency, '.5~g') + ' ' + datum.periodUnit : '∞'",
              as: 'period',
            },
            { calculate: `format(datum.powerShown, '.4~g')${suffix}`, as: 'reading' },
            {
              calculate: `isValid(datum.lower) ? format(datum.lowerShown, '.4~g') + ' to ' + format(datum.upperShown, '.4~g')${suffix} : 'none'`,
              as: 'band',
            },
          ]),
        ],
      },
      {
        data: { values: Array.from(view.peaks) },
        transform: [shown('power')],
        layer: [
          {
            mark: { type: 'rule', color: text, strokeWidth: 1.5, clip: true },
            encoding: { x: { ...x, field: 'lower' }, x2: { field: 'upper' }, y },
          },
          { mark: { type: 'circle', color: text, opacity: 1, size: 30, clip: true }, encoding: { x, y } },
          ...[true, false].map((onLeft) => ({
            transform: [{ filter: `datum.frequency ${onLeft ? '<' : '>='} ${middle}` }],
            mark: {
              type: 'text',
              align: onLeft ? 'left' : 'right',
              dx: onLeft ? 10 : -10,
              dy: -6,
              fontSize: 12,
              clip: true,
            },
            encoding: { x: { ...x, field: onLeft ? 'upper' : 'lower' }, y, text: { field: 'label' } },
          })),
        ],
      },
    ],
  };
}
