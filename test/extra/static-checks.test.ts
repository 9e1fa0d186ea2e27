import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { tools } from '../runners/support/toolchains';
import { scenario } from '../support/scenario';

const python = (settings, faulty) => ({
  files: {
    ...settings,
    'test_fees.py': 'import fees\n\n\ndef test_fee():\n    assert fees.fee(2) == 50\n',
  },
  source: 'fees.py',
  head: 'def fee(days: int) -> int:\n    return days * 25\n',
  clean: (name) => `\n\ndef ${name}() -> int:\n    return 1\n`,
  faulty: (name) => `\n\ndef ${name}() -> int:\n${faulty}`,
});
const unused = '    spare = 2\n    return 1\n';

const projects = {
  mypy: python({ 'pyproject.toml': '[tool.mypy]\n' }, '    return "1"\n'),
  ruff: python({ 'pyproject.toml': '[tool.ruff]\nfix = true\n[tool.ruff.lint]\nselect = ["F"]\n' }, unused),
  flake8: python({ 'pyproject.toml': '', '.flake8': '[flake8]\n' }, unused),
  clippy: {
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': `[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n[lints.clippy]\nneedless_return = "deny"\n`,
      'tests/fee.rs': '#[test]\nfn fee() {\n    assert_eq!(fees::fee(2), 50);\n}\n',
    },
    source: 'src/lib.rs',
    head: 'pub fn fee(days: u32) -> u32 {\n    days * 25\n}\n',
    clean: (name) => `pub fn ${name}() -> u32 {\n    1\n}\n`,
    faulty: (name) => `pub fn ${name}() -> u32 {\n    return 1;\n}\n`,
  },
  'golangci-lint': {
    files: {
      'go.mod': 'module fees\n\ngo 1.22\n',
      '.golangci.yml': 'version: "2"\nlinters:\n  default: none\n  enable: [ineffassign]\n',
      'fees_test.go':
        'package fees\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(2) != 50 {\n\t\tt.Fail()\n\t}\n}\n',
    },
    source: 'fees.go',
    head: 'package fees\n\nfunc Fee(days int) int {\n\treturn days * 25\n}\n',
    clean: (name) => `\nfunc ${name}() int {\n\treturn 1\n}\n`,
    faulty: (name) => `\nfunc ${name}() int {\n\tn := 2\n\tn = 1\n\treturn n\n}\n`,
  },
};

describe.each(Object.entries(projects))('a project with old complaints from %s', (tool, project) => {
  it('passes while they only move, and is stopped by one more', async ({ onTestFinished }) => {
    const { files, source, head, clean, faulty } = project;
    vi.stubEnv('VIRTUAL_ENV', path.join(tools, 'linters'));
    vi.stubEnv('PATH', [path.join(tools, 'linters/bin'), process.env.PATH].join(path.delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    const repo = scenario({ ...files, [source]: head + faulty('old') });

    repo.write({ [source]: head + clean('added') + faulty('old') });
    const moved = await repo.panda('check', '--no-review');
    expect([moved.status, moved.reasons]).toEqual(['checks_passed', []]);
    expect(moved.notes.join()).toMatch(new RegExp(`${tool}.* finds nothing new`));

    const worse = head + faulty('old') + faulty('added');
    repo.write({ [source]: worse });
    const { codes, reasons } = await repo.panda('check', '--no-review');
    expect(codes).toEqual(['regression']);
    expect(reasons[0].message).toContain(tool);
    expect(reasons[0].message).toContain(source);
    expect(repo.read(source)).toBe(worse);
  });
});
