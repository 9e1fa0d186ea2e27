import { defineConfig } from 'vitest/config';
import { packedWasmForVitest } from '../../scripts/packed-wasm.mjs';
import { programTextForVitest } from '../../scripts/program-text.mjs';

export default defineConfig(({ mode }) => ({
  plugins: [programTextForVitest, packedWasmForVitest],
  test: {
    include: [mode === 'screenshots' ? 'test/editor/screenshots.ts' : 'test/editor/*.test.ts'],
    globalSetup: ['test/editor/support/install-editor.ts'],
    setupFiles: ['test/support/clean-environment.ts'],
    // One editor and one profile serve every file in turn.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: Number(process.env.PANDA_TEST_PATIENCE ?? 120_000), interval: 200 } },
  },
}));
