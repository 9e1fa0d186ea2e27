import { defineConfig } from 'vitest/config';
import { programTextForVitest } from '../../scripts/program-text.mjs';

export default defineConfig({
  plugins: [programTextForVitest],
  test: {
    include: ['test/seats/*.test.ts'],
    globalSetup: ['test/support/build-cli.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    testTimeout: 300_000,
    maxWorkers: 2,
  },
});
