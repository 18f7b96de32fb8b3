export * from '@bochner/spectral/public';
