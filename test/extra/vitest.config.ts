// Tests that are too slow for CI, or need tools that it does not install.
import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { packedWasmForVitest } from '../../scripts/packed-wasm.mjs';
import { programTextForVitest } from '../../scripts/program-text.mjs';

const here = (file: string) => path.resolve(import.meta.dirname, file);

export default defineConfig({
  plugins: [programTextForVitest, packedWasmForVitest],
  test: {
    root: here('../..'),
    include: ['test/extra/**/*.test.ts'],
    globalSetup: [
      here('../runners/support/find-toolchains.ts'),
      here('support/find-tools.ts'),
      here('../support/build-cli.ts'),
    ],
    setupFiles: [here('../support/clean-environment.ts'), here('../runners/support/use-toolchains.ts')],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    isolate: false,
  },
});
