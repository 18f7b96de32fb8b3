export * from '@bochner/ntk-dynamics';
