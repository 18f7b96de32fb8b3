export {
  type ArrayInput,
  Examples,
  Interrupted,
  type Interval,
  type Label,
  linspace,
  NDArray,
  ndarray,
  random,
  type Random,
  type Result,
} from '@bochner/numerics';
