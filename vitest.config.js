import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['packages/*/test/**/*.test.js', 'test/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
    // Tests run the built packages as Node loads them, because worker threads load those same files.
    server: { deps: { external: [/\/dist\//] } },
  },
});
