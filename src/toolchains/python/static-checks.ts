import type { StaticChecks } from '../toolchain';

/** A tool is declared by a file of its own, or by its section in a shared one. */
const tools = [
  { name: 'mypy', file: /^\.?mypy\.ini$/, section: /^\[(tool\.)?mypy]/m },
  { name: 'ruff', file: /^\.?ruff\.toml$/, section: /^\[tool\.ruff[\].]/m, words: ' check --no-fix' },
  { name: 'flake8', file: /^\.flake8$/, section: /^\[flake8]/m },
];

export const staticChecks: StaticChecks = {
  async declared(site, tests) {
    // The environment that runs the tests is the one that has the project's tools.
    const interpreter = tests.flatMap(
      (command) => /^(.+?) (-m (pytest|unittest)|manage\.py)\b/.exec(command)?.[1] ?? [],
    )[0];
    if (interpreter === undefined) return [];
    const declared = tools.map(({ file }) => site.files.filter((name) => file.test(name)));
    const texts = await Promise.all(
      ['pyproject.toml', 'setup.cfg', 'tox.ini', ...declared.flat()].map(site.read),
    );
    const settings = texts.join('\n');
    const namesFiles = /^\[(tool\.)?mypy](\r?\n(?!\[).*)*?\r?\n(files|packages|modules) *=/m.test(settings);
    return tools
      .filter(({ section }, index) => declared[index]?.length || section.test(settings))
      .map(({ name, words = name === 'mypy' && !namesFiles ? ' .' : '' }) => ({
        command: `${interpreter} -m ${name}${words}`,
        unless: name,
      }));
  },
  writers: [/^(black|isort|ruff format)(?!.*--(check|diff))/, /^pre-commit /],
};
