export * from '@bochner/coursework';
