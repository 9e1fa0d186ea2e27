// Trees in which tests were spliced into source or settings must still be ones that the real tools accept.
import { expect, it } from 'vitest';
import { changeOf } from '../support/changes';
import { folderWith, runCheck, summary } from '../support/checks';
import { pom } from './support/toolchains';

async function crossCheck(before, after, command) {
  const { split, trees } = await changeOf(before, after, { commands: [command] });
  expect(split.partial).toEqual([]);
  const run = async (tree) => {
    const paths = await trees.list(tree);
    const files = await Promise.all(paths.map(async (path) => [path, await trees.read(tree, path)]));
    return summary(await runCheck(folderWith(Object.fromEntries(files)), command));
  };
  return { baseTests: await run(split.base_tests_tree), newTests: await run(split.new_tests_tree) };
}

const crate = { 'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n' };
const example = (call, value) => `/// \`\`\`\n/// assert_eq!(m::${call}, ${value});\n/// \`\`\`\n`;
const unit = (call, value) =>
  `#[cfg(test)]\nmod tests {\n use super::*;\n #[test] fn t() { assert_eq!(${call}, ${value}); }\n}\n`;

it('runs Rust unit tests and doctests against the other side', async () => {
  const source = (n) => ({
    'src/lib.rs': `//! Crate.\n#![allow(unused)]\nuse std::{fmt, io};\nconst B: char = '{';\npub struct S;\nimpl S {\n${example('S::n()', n)}pub fn n<'a>() -> u8 { ${n} }\n}\n${unit('S::n()', n)}`,
  });
  const failing = ['m doctest > S::n: assertion', 'src/lib.rs > tests::t: assertion'];
  expect(await crossCheck({ ...crate, ...source(1) }, source(2), 'cargo test')).toEqual({
    baseTests: failing,
    newTests: failing,
  });
});

it('gives a red proof for a new Rust module, and for a new function with only a doctest', async () => {
  const one = `pub fn one() -> u8 { 1 }\n${unit('one()', 1)}`;
  const before = { ...crate, 'src/lib.rs': one };
  const module = {
    'src/lib.rs': `pub mod two;\n${one}`,
    'src/two.rs': `pub fn two() -> u8 { 2 }\n${unit('two()', 2)}`,
  };
  expect(await crossCheck(before, module, 'cargo test')).toEqual({
    baseTests: ['src/lib.rs > tests::t: passed'],
    newTests: ['m: load'],
  });

  const documented = { 'src/lib.rs': `${example('two()', 2)}pub fn two() -> u8 { 2 }\n${one}` };
  expect((await crossCheck(before, documented, 'cargo test')).newTests).toEqual([
    expect.stringMatching(/^m doctest > two: (error|assertion)/),
    'src/lib.rs > tests::t: passed',
  ]);
});

it('keeps new items documented for a crate that demands it', async () => {
  const one = `//! Crate.\n#![deny(missing_docs)]\n${example('one()', 1)}pub fn one() -> u8 { 1 }\n`;
  const two = `${example('two()', 2)}pub fn two() -> u8 { 2 }\n`;
  const cells = await crossCheck({ ...crate, 'src/lib.rs': one }, { 'src/lib.rs': one + two }, 'cargo test');
  expect(cells.baseTests).toEqual(['m doctest > one: passed']);
});

it('runs Python doctests against the other side', async () => {
  const define = (name, n) =>
    `def ${name}():\n    """\n    >>> ${name}()\n    ${n}\n    """\n    return ${n}\n`;
  const cells = await crossCheck(
    { 'm.py': define('a', 1) },
    { 'm.py': define('a', 2) + define('b', 3) },
    'pytest --doctest-modules',
  );
  expect(cells).toEqual({
    baseTests: ['m.py > m.a: assertion'],
    newTests: ['m.py > m.__test__.b: assertion', 'm.py > m.a: assertion'],
  });
});

it('restores the Surefire settings under a version bump', async () => {
  const test = { 'src/test/java/ATest.java': 'class ATest { @org.junit.jupiter.api.Test void a() {} }' };
  const skipping = pom
    .replace('1.0.0', '1.0.1')
    .replace('<version>3.2.5</version>', '$&<configuration><skipTests>true</skipTests></configuration>');
  expect(await crossCheck({ ...test, 'pom.xml': pom }, { 'pom.xml': skipping }, 'mvn -B test')).toEqual({
    baseTests: ['ATest > a: passed'],
    newTests: [],
  });
});
