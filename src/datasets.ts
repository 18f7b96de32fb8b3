export * from '@bochner/datasets';
