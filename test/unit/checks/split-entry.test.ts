import { expect, it } from 'vitest';
import { changeInMemory } from '../../support/memory-trees';

it("takes a package's entry for code although the runner's configuration imports it", async () => {
  const { split } = await changeInMemory(
    {
      'package.json': '{ "main": "dist/index.js", "scripts": { "test": "playwright test" } }',
      'playwright.config.ts': `import { wrap } from './src';\nimport './prepare';\nexport default wrap({});\n`,
      'prepare.ts': 'process.env.MODE = "old";\n',
      'src/index.ts': 'export const wrap = (config) => config;\n',
    },
    {
      'prepare.ts': 'process.env.MODE = "new";\n',
      'src/index.ts': 'export const wrap = (config) => ({ ...config });\n',
    },
  );
  expect(split.setup_paths).toEqual(['prepare.ts']);
});
