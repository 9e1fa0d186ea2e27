import { expect, it } from 'vitest';
import { newComplaints } from '../../../src/core/gate/complaints';

it.each([
  ['tsc', (file, line, text) => `${file}(${line},3): error TS2322: ${text}`],
  ['eslint', (file, line, text) => `\n${file}\n  ${line}:3  error  ${text}  some-rule\n\n✖ ${line} problems`],
  ['mypy', (file, line, text) => `${file}:${line}: error: ${text}  [misc]\nFound ${line} errors in 1 file`],
  ['ruff', (file, line, text) => `F401 ${text}\n --> ${file}:${line}:8\n  |\n${line} | import os`],
  ['clippy', (file, line, text) => `error: ${text}\n  --> ${file}:${line}:5\n   |`],
])("tells %s's new complaints from those that only moved", (_, complaint) => {
  const before = complaint('src/a.x', 4, 'Old');
  expect(newComplaints(complaint('src/a.x', 19, 'Old'), before)).toEqual([]);
  expect(newComplaints(complaint('src/renamed.x', 4, 'Old'), before)).toEqual([]);
  expect(newComplaints(complaint('src/a.x', 4, 'Other'), before)).toEqual([
    expect.stringMatching(/src\/a\.x.4.*Other/),
  ]);
  expect(newComplaints(`${complaint('src/b.x', 7, 'Old')}\n${before}`, before)).toEqual([
    expect.stringContaining('src/b.x'),
  ]);
});

it('passes over warnings, and says when it can read no complaint', () => {
  const before = 'a.js\n  1:1  error  Old  rule';
  expect(newComplaints(`${before}\n  2:1  warning  New  rule`, before)).toEqual([]);
  expect(newComplaints('Something is wrong.', before)).toBeNull();
});
