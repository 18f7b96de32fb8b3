export * from '@bochner/ntk-dynamics/tfjs';
