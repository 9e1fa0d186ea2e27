import path from 'node:path';
import { defineConfig } from 'vitest/config';
import quick from '../../vitest.config.ts';

// Needs only Node and git, like `npm test`, but takes too long for it.
export default defineConfig({
  root: path.join(import.meta.dirname, '../..'),
  plugins: quick.plugins,
  test: {
    ...quick.test,
    globalSetup: [...quick.test.globalSetup, path.join(import.meta.dirname, 'find-tools.ts')],
    include: ['test/{slow,hosts}/**/*.test.ts'],
    testTimeout: 600_000,
  },
});
