import jestFilter from './jest-filter.ts?text';
import preload from './preload.ts?text';
import vitestReporter from './vitest-reporter.mts?text';

/** The text of each file by its path in the hooks folder. `NODE_OPTIONS` must require `preload.cjs`. */
export const javascriptReporters: Record<string, string> = {
  'preload.cjs': preload,
  'jest-filter.cjs': jestFilter,
  'vitest.mjs': vitestReporter,
};
