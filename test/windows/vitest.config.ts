import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: path.join(import.meta.dirname, '../..'),
  test: {
    include: ['test/windows/*.test.ts'],
    globalSetup: ['test/support/build-cli.ts', 'test/windows/prepare.ts'],
    testTimeout: 180_000,
  },
});
