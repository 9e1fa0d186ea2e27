import { defineConfig } from 'vitest/config';
import which from 'which';
import { packedWasmForVitest } from '../../scripts/packed-wasm.mjs';
import { programTextForVitest } from '../../scripts/program-text.mjs';

export default defineConfig({
  plugins: [programTextForVitest, packedWasmForVitest],
  test: {
    include: ['test/live/*.test.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    // The tests themselves see only a narrowed PATH.
    env: { PANDA_TEST_LLAMA_SERVER: which.sync('llama-server', { nothrow: true }) ?? '' },
    testTimeout: 1_800_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
