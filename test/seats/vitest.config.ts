import { defineConfig } from 'vitest/config';
import { packedWasmForVitest } from '../../scripts/packed-wasm.mjs';
import { programTextForVitest } from '../../scripts/program-text.mjs';

export default defineConfig({
  plugins: [programTextForVitest, packedWasmForVitest],
  test: {
    include: ['test/seats/*.test.ts'],
    globalSetup: ['test/support/build-cli.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    testTimeout: 300_000,
    maxWorkers: 2,
  },
});
