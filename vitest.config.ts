import { defineConfig } from 'vitest/config';
import { packedWasmForVitest } from './scripts/packed-wasm.mjs';
import { programTextForVitest } from './scripts/program-text.mjs';

export default defineConfig({
  plugins: [programTextForVitest, packedWasmForVitest],
  test: {
    include: ['test/{unit,scenarios}/**/*.test.ts'],
    globalSetup: ['test/support/build-cli.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // Tests mock no module, so files can share what a worker has loaded.
    isolate: false,
  },
});
