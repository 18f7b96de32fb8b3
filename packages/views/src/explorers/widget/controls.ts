// The controls of each kind of explorer. Each reads the settings, and says what a new value changes in them.
import { plural } from '../../wording.js';
import { ACTIVATIONS, callsIn, isAmong, OFFERED, WEIGHTED } from '../calls.js';
import {
  LIMITS,
  type NetworkSettings,
  type NetworkSubject,
  type SeriesSettings,
  type SeriesSubject,
} from '../explorer.js';
import { timeOf } from '../recipe.js';

interface Shared<Settings> {
  label: string;
  hint: string;
  isHidden?(settings: Settings): boolean;
  /** A slider's reading, or a menu's choice. */
  text(settings: Settings): string;
}

export interface Slider<Settings> extends Shared<Settings> {
  range: [least: number, most: number, step: number];
  position(settings: Settings): number;
  change(position: number, settings: Settings): Partial<Settings>;
}

export interface Menu<Settings> extends Shared<Settings> {
  choices: string[];
  pick(choice: string, settings: Settings): Partial<Settings>;
}

export type Control<Settings> = Slider<Settings> | Menu<Settings>;

const FEWEST_SAMPLES = 10;
const ORDER_FOR_A_PRIOR = 10;
const PRIORS = { weighed: 'weighed by evidence', own: 'your own', gridSearch: 'grid search' };
const OWN_PRIOR = { lambda: 1, alpha: 1, beta: 1 };
const AS_GIVEN = 'as given';

const brief = (value: number): string => String(Number(value.toPrecision(3)));

export function stretchControls(subject: SeriesSubject): Slider<SeriesSettings>[] {
  const end = subject.values.shape[0] - 1;
  const span = Math.min(end, FEWEST_SAMPLES - 1);
  const hint = `of the stretch that is fitted, in ${plural(subject.options.timeUnit)}`;
  return [
    {
      label: 'From',
      hint: `The start ${hint}`,
      range: [0, end, 1],
      position: ({ first }) => first,
      text: ({ first }) => String(timeOf(subject, first, 'from')),
      change: (first, { last }) => ({ first: Math.max(0, Math.min(first, last - span)) }),
    },
    {
      label: 'To',
      hint: `The end ${hint}`,
      range: [0, end, 1],
      position: ({ last }) => last,
      text: ({ last }) => String(timeOf(subject, last, 'to')),
      change: (last, { first }) => ({ last: Math.min(end, Math.max(last, first + span)) }),
    },
  ];
}

function priorSlider(name: keyof typeof OWN_PRIOR, label: string, hint: string): Slider<SeriesSettings> {
  const own = ({ prior }: SeriesSettings): typeof OWN_PRIOR => (typeof prior === 'object' ? prior : OWN_PRIOR);
  return {
    label,
    hint,
    range: [-4, 4, 0.1],
    isHidden: ({ prior }) => typeof prior !== 'object',
    position: (settings) => Math.log10(own(settings)[name]),
    text: (settings) => brief(own(settings)[name]),
    change: (power, settings) => ({ prior: { ...own(settings), [name]: Number((10 ** power).toPrecision(2)) } }),
  };
}

export function modelControls({ values, settings: start }: SeriesSubject): Control<SeriesSettings>[] {
  const highest = Math.max(start.order ?? 1, Math.min(100, Math.floor(values.shape[0] / 3)));
  return [
    {
      label: 'Order',
      hint: 'The number of lags. At the left end, all orders are weighed by their evidence',
      range: [0, highest, 1],
      position: ({ order = 0 }) => order,
      text: ({ order }) => String(order ?? 'weighed'),
      // A prior needs an order.
      change: (order) => (order > 0 ? { order } : { order: undefined, prior: undefined }),
    },
    {
      label: 'Prior',
      hint: 'The prior of the coefficients and the noise, for standardised data',
      choices: Object.values(PRIORS),
      text: ({ prior }) => (typeof prior === 'object' ? PRIORS.own : PRIORS[prior ?? 'weighed']),
      pick: (choice, { order = Math.min(highest, ORDER_FOR_A_PRIOR) }) =>
        choice === PRIORS.weighed
          ? { prior: undefined }
          : { order, prior: choice === PRIORS.own ? OWN_PRIOR : 'gridSearch' },
    },
    priorSlider('lambda', 'λ', 'How strongly the coefficients are drawn to zero'),
    priorSlider('alpha', 'α', "The shape of the noise variance's prior"),
    priorSlider('beta', 'β', "The scale of the noise variance's prior"),
  ];
}

function deviationSlider(
  { architecture }: NetworkSubject,
  name: 'weightStd' | 'biasStd',
  look: { label: string; hint: string; least: number; most: number; unset: number },
): Slider<NetworkSettings> {
  const layers = callsIn(architecture).filter(isAmong(WEIGHTED));
  const given = [...new Set(layers.map(({ options }) => Number(options?.[name] ?? look.unset)))];
  const valueOf = (settings: NetworkSettings): number => settings[name] ?? given[0] ?? look.unset;
  return {
    ...look,
    range: [look.least, Math.max(look.most, Math.ceil(2 * (given[0] || 0))), 0.01],
    position: valueOf,
    text: (settings) => (settings[name] === undefined && given.length > 1 ? AS_GIVEN : brief(valueOf(settings))),
    change: (value) => ({ [name]: value }),
  };
}

/** In groups that belong together. */
export function networkControls(subject: NetworkSubject): Control<NetworkSettings>[][] {
  const { architecture, settings: start } = subject;
  const [first, ...others] = callsIn(architecture).filter(isAmong(ACTIVATIONS));
  const isPlain = first && [first, ...others].every(({ call, options }) => call === first.call && !options);
  const given = isPlain ? first.call : AS_GIVEN;
  const layers: Control<NetworkSettings>[] = [
    {
      label: 'Depth',
      hint: `How often the block of ${architecture.block.map(({ call }) => call).join(', ')} is repeated`,
      range: [1, Math.min(LIMITS.depth, Math.max(20, 2 * start.depth)), 1],
      position: ({ depth }) => depth,
      text: ({ depth }) => String(depth),
      change: (depth) => ({ depth }),
    },
    {
      label: 'Activation',
      hint: 'The activation of every layer',
      choices: [...new Set([given, ...OFFERED])],
      text: ({ activation = given }) => activation,
      pick: (choice) => ({ activation: choice === given ? undefined : choice }),
    },
  ];
  const deviations = [
    deviationSlider(subject, 'weightStd', {
      label: 'σ_w',
      hint: 'The standard deviation of the weights',
      least: 0.1,
      most: 3,
      unset: 1,
    }),
    deviationSlider(subject, 'biasStd', {
      label: 'σ_b',
      hint: 'The standard deviation of the biases',
      least: 0,
      most: 2,
      unset: 0,
    }),
  ];
  const kernel: Menu<NetworkSettings> = {
    label: 'Kernel',
    hint: 'Which kernel is shown and gives the posterior. The flow always follows the NTK',
    choices: ['NTK', 'NNGP'],
    text: ({ kernel }) => kernel.toUpperCase(),
    pick: (choice) => ({ kernel: choice === 'NTK' ? 'ntk' : 'nngp' }),
  };
  return [layers, deviations, [kernel]];
}
