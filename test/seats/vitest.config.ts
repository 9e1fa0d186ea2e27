import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/seats/*.test.ts'],
    globalSetup: ['test/support/build-cli.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    testTimeout: 300_000,
    maxWorkers: 2,
  },
});
