export * from '@bochner/spectral';
