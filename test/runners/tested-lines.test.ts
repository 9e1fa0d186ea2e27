import { describe, expect, it } from 'vitest';
import { manifest } from '../support/checks';
import { unrunLines } from '../support/lines';
import { withNodeModules } from './support/toolchains';
import { python, ship, shipTest } from './support/shipping';

describe('tested lines', () => {
  it.each([
    ['node --test test/ship.test.js', 'js', 'node'],
    ['jest', 'js', 'globals'],
    ['vitest run --globals', 'ts', 'globals'],
  ])('are taken from %s', async (command, ending, style) => {
    const files = {
      'package.json': manifest({ test: command }),
      ...ship(ending),
      ...shipTest(ending, style),
    };
    const { unrun, lines } = await unrunLines(files, 'npm test', withNodeModules);
    expect(unrun).toEqual({ [`src/ship.${ending}`]: '3-4,7-7', [`src/unused.${ending}`]: '1-1' });
    expect(lines[0].ran.at(-1)).toEqual({ line: 9, tests: [`test/ship.test.${ending}`] });
  });

  it('are taken from pytest and from the Python that a test starts', async () => {
    const { unrun, lines } = await unrunLines(python('os.environ'), 'python -m pytest');
    expect(unrun).toEqual({ 'ship.py': '4-4,6-6', 'tool.py': '5-5' });
    expect(lines[0].ran.at(-1)).toEqual({ line: 7, tests: ['test_ship.py'] });
  });

  it('are unknown where a test starts a process that cannot be watched', async () => {
    const { unrun } = await unrunLines(python('{}'), 'python -m pytest');
    expect(unrun['tool.py']).toBe('The tests start Python with an environment of their own');
  });

  it('are taken from go test, across packages', async () => {
    const files = {
      'go.mod': 'module example.test/ship\n\ngo 1.22\n',
      'rate/rate.go':
        'package rate\n\nfunc Of(grams int) int {\n\tif grams > 0 {\n\t\treturn 400\n\t} else if grams < -9 {\n\t\treturn 1\n\t}\n\treturn 0\n}\n',
      'ship_test.go':
        'package ship\n\nimport (\n\t"example.test/ship/rate"\n\t"testing"\n)\n\nfunc TestOf(t *testing.T) { rate.Of(1) }\n',
    };
    expect((await unrunLines(files, 'go test ./...')).unrun).toEqual({ 'rate/rate.go': '6-9' });
  });

  it.each([
    ['sets its own arguments', 'os.Args = []string{os.Args[0], exec.ErrDot.Error()}', { 'ship.go': '4-4' }],
    [
      'starts itself again',
      'exec.Command(os.Args[0], "-test.list=.").Run()',
      { 'ship.go': 'The tests start Go programs of their own' },
    ],
  ])('are called unrun in Go only if that is known, for a test that %s', async (_, statement, unrun) => {
    const files = {
      'go.mod': 'module example.test/ship\n\ngo 1.22\n',
      'ship.go': 'package ship\n\nfunc Rate() int {\n\treturn 400\n}\n',
      'ship_test.go': `package ship\n\nimport (\n\t"os"\n\t"os/exec"\n\t"testing"\n)\n\nfunc TestIt(t *testing.T) {\n\t${statement}\n}\n`,
    };
    expect((await unrunLines(files, 'go test ./...')).unrun).toEqual(unrun);
  });

  it('are marked in Rust', async () => {
    const files = {
      'Cargo.toml': '[package]\nname = "ship"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs':
        '#![no_std]\n#![deny(warnings)]\npub const fn base() -> u32 {\n    400\n}\npub fn rate(grams: u32) -> u32 {\n    if grams == 0 {\n        return 0;\n    }\n    match grams {\n        1..=500 => base(),\n        _ => 900,\n    }\n}\n',
      'tests/rate.rs': '#[test]\nfn light() {\n    assert_eq!(ship::rate(1), 400);\n}\n',
    };
    expect((await unrunLines(files, 'cargo test')).unrun).toEqual({ 'src/lib.rs': '8-8,12-12' });
  });
});
