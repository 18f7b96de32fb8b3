import { describe, is, type NDArray, readOptions, withProgress, zeros } from '@bochner/numerics';
import type { Series } from '../series.js';
import type { Epochs } from './epochs.js';
import { higuchiDimension } from './higuchi.js';
import { lempelZiv } from './lempel-ziv.js';
import { type Bands, isBands, relativePower, spectralPower } from './power.js';
import { sampleEntropy } from './sample-entropy.js';

type Named = Record<string, number>;

const STANDARD = {
  higuchi: (epoch: Series): Named => ({ higuchi: higuchiDimension(epoch) }),
  lempelZiv: (epoch: Series): Named => ({ lempelZiv: lempelZiv(epoch) }),
  sampleEntropy: (epoch: Series): Named => ({ sampleEntropy: sampleEntropy(epoch) }),
  spectralPower: (epoch: Series): Named => ({ spectralPower: spectralPower(epoch) }),
  relativePower: (epoch: Series, bands?: Bands): Named => relativePower(epoch, { bands }),
};

/** The standard features. */
export type FeatureName = keyof typeof STANDARD;

/** A standard feature with its defaults, or a function from one channel's epoch to numbers by name. */
export type Feature = FeatureName | ((epoch: Series) => Record<string, number>);

/** The options of `epochFeatures`. */
export interface FeatureOptions {
  /** Default: all five standard ones. */
  features?: readonly Feature[];
  /** Those of 'relativePower'. Default `EEG_BANDS`. */
  bands?: Bands;
}

const NAMES = Object.keys(STANDARD) as FeatureName[];
const RULES = {
  features: is.listOf(is.either(is.oneOf(NAMES), is.function<Feature>())).or(NAMES),
  bands: isBands,
};

function measure(feature: Feature, epoch: Series, bands?: Bands): [string, number][] {
  const values = typeof feature === 'function' ? feature(epoch) : STANDARD[feature](epoch, bands);
  const entries = Object.entries(values ?? {});
  if (entries.length === 0)
    throw new RangeError(`a feature must give numbers by name, as in { peak: 10.5 }, got ${describe(values)}.`);
  const bad = entries.find(([, value]) => !Number.isFinite(value));
  if (bad) throw new RangeError(`${bad[0]} must be a finite number, got ${describe(bad[1])}.`);
  return entries;
}

function rowAt(cut: Epochs, row: number, features: readonly Feature[], bands?: Bands): Map<string, number> {
  const values = new Map<string, number>();
  cut.channels.forEach((channel, index) => {
    try {
      for (const [name, value] of features.flatMap((feature) => measure(feature, cut.series[index][row], bands))) {
        const column = `${channel} ${name}`;
        if (values.has(column)) throw new RangeError(`two columns would be named '${column}'.`);
        values.set(column, value);
      }
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw new RangeError(`epochFeatures: in the epoch of ${channel} at ${cut.starts[row]}, ${cause.message}`, {
        cause,
      });
    }
  });
  return values;
}

/** One row for each epoch, with a column for each feature of each channel, named as in 'O1 alpha'. */
export function epochFeatures(cut: Epochs, options: FeatureOptions = {}): { x: NDArray; features: string[] } {
  if (cut?.kind !== 'epochs')
    throw new TypeError(`epochFeatures: expected the result of epochs(), got ${describe(cut)}.`);
  const { features, bands } = readOptions('epochFeatures', options, RULES);
  const count = cut.starts.length;
  return withProgress('Features', (report) => {
    const first = rowAt(cut, 0, features, bands);
    const names = [...first.keys()];
    const x = zeros([count, names.length]);
    for (let row = 0; row < count; row++) {
      report(row / count);
      const values = row === 0 ? first : rowAt(cut, row, features, bands);
      if (values.size !== names.length || !names.every((name) => values.has(name)))
        throw new RangeError(`epochFeatures: the epoch at ${cut.starts[row]} has other features than the first.`);
      names.forEach((name, column) => (x.data[row * names.length + column] = values.get(name)!));
    }
    return { x, features: names };
  });
}
