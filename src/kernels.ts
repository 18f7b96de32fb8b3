export {
  type ActivationName,
  Kernel,
  type KernelDescription,
  KernelMatrix,
  type Layer,
  mlp,
  type MlpOptions,
  Network,
  type NetworkDescription,
} from '@bochner/kernels';
