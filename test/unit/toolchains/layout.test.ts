import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';

const languages =
  /\b(pytest|cargo|maven|gradle|vitest|jest|mocha|rustc|javac|python|npm|pnpm|node_modules|rust|java|cmake|makefile)\b|package\\?\.json|\.(py|rs)\b/i;

// Imports are dependency-cruiser's to check. This finds what is written out instead.
it('keeps every language and runner inside src/toolchains', () => {
  const files = globSync('src/{core,ports,checks,workspace,engine,agents}/**/*.ts');
  expect(files.length).toBeGreaterThan(100);
  const lines = files.flatMap((file) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => `${file}: ${line}`),
  );
  expect(lines.filter((line) => languages.test(line))).toEqual([]);
});
