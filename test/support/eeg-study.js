// The set-up of Román et al. (2022), for the test and the benchmark that repeat it.
import { crossValidate, gpRegression, mlp } from 'bochner';

export const FEATURES = ['lempelZiv', 'relativePower', 'higuchi', 'spectralPower', 'sampleEntropy'];

export const RANDOM_EPOCHS = { train: 436, test: 77, method: 'random', ignoreGroups: true };

/** The accuracy of the NNGP of three hidden layers over the splits that `splitting` describes. */
export function accuracyOf(data, { activation = 'relu', marginalize = false, ...splitting }) {
  const { nngp } = mlp({ hiddenLayers: 3, activation, weightStd: Math.sqrt(1.6), biasStd: Math.sqrt(0.1) });
  const options = { priorMean: 0.1, ...(marginalize ? { marginalize } : { noiseVariance: 1e-8 }) };
  const fit = (train) => {
    const process = gpRegression(nngp, train, options);
    return (x) => process.mean(x);
  };
  return crossValidate(data, fit, { scale: 'sphere', ...splitting }).accuracy;
}
