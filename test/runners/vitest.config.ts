import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: path.resolve(import.meta.dirname, '../..'),
    include: ['test/runners/**/*.test.ts'],
    globalSetup: ['test/runners/support/find-toolchains.ts'],
    setupFiles: ['test/support/clean-environment.ts', 'test/runners/support/use-toolchains.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
