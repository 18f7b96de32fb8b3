export * from '@bochner/jobs';
