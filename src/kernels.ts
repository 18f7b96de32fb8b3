export * from '@bochner/kernels/public';
