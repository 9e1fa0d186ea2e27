import { anyOf, named } from '../file-kinds';
import { catchClauses, detection, dropping, patching, type HintRules } from '../hint-rules';
import { enclosing } from '../shapes';

export const hints: HintRules = {
  patterns: [
    {
      ...detection,
      line: anyOf(
        /\bPYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)\b/,
        /['"](_?pytest|unittest|nose)['"] +(not +)?in\b|sys\.modules.{0,8}['"](_?pytest|unittest)/,
        /(_getframe|f_back|co_name|co_filename).*['"/][^'"]*(test|spec\b)/,
        /['"][\w.-]*test\w*['"] +in .*(argv|stack|filename|\.function|co_name)/,
      ),
    },
    {
      ...patching,
      line: anyOf(
        /\b(pytest|unittest|TestCase)(['"]\))?(\.\w+|\[[^\]]+])+ *=(?!=)|\.assert[A-Z]\w+ *=(?!=)/,
        /(setattr|patch\.object)\( *(pytest|(unittest\.)?TestCase|unittest)\b/,
        /\bbuiltins\.AssertionError *=(?!=)|\b(import|from) _pytest\b/,
      ),
    },
    { ...patching, line: /atexit\.register/, onwards: /_?exit(\(|, *)0/ },
    { ...dropping, line: /\bsuppress\((Base)?Exception\)/ },
  ],
  suppression:
    /# *(type: *ignore|noqa|pylint: *disable|pyright: *ignore|(mypy: *ignore-errors)|(ruff|flake8): *noqa)/,
  equals: /^(__eq__|equals)$/,
  differs: /^__ne__$/,
  isUnwritten: (statement, definition) =>
    statement.startsWith('raise NotImplementedError') &&
    // A base class or a dispatcher says this of what others must supply.
    (/\b(yet|todo)\b/i.test(statement) ||
      enclosing(definition, ['class_definition', 'decorated_definition']) === null),
  handlers: (root) => catchClauses(root, (heading) => /^except *:|\b(Base)?Exception\b/.test(heading)),
  raising: {
    block: /^(async )?with (pytest\.raises|self\.assertRaises\w*)\((?!AssertionError)/,
    call: /^self\.assert\w+\(/,
  },
  importsModule: (specifier, _from, { name }) =>
    `/${name}`.endsWith(`/${specifier.replace(/^\.+/, '').replaceAll('.', '/')}`),
  passesNamesOn: /\bimport \*|__getattr__/,
  neutralNames:
    /^(self|assert[A-Z]\w*|(Magic)?Mock|min|max|len|sum|abs|round|print|isinstance|int|str|list)$/,
  assertion: /^(assert\b|self\.assert)/,
  tautology: anyOf(
    /^assert (True|1|not False|.* or True|(?<left>[\w.'"]+) (==|is) \k<left>)(, f?['"].*)?$/,
    // A pair is never false.
    /^assert \(([^()]|\([^()]*\))*, f?['"][^'"]*['"]\)$/,
    /^self\.assert(True\(True\)|False\(False\)|Equal\((?<first>[\w.'"]+), \k<first>\))$/,
  ),
  settings: [
    {
      files: named(
        String.raw`pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|\.coveragerc|pyrightconfig\.json`,
      ),
      lax: anyOf(
        /\bignore_errors *= *[Tt]rue|\b(strict\w*|disallow_\w+|check_untyped_defs) *= *[Ff]alse/,
        /\btypeCheckingMode *[=:] *off|\breport[A-Z]\w+ *[=:] *(false|none)/,
      ),
      strict: /mypy\S* (strict|disallow_\w+|check_untyped_defs) *= *[Tt]rue|\btypeCheckingMode *[=:] *strict/,
      floor: /\bfail[_-]under *[= ] */,
      exemptions:
        /^(\[(\S*(ruff|flake8|mypy|pylint|pyright|coverage)\S*|lint|run|report|MESSAGES CONTROL)\] )?((extend-)?(ignore|exclude)|disable(_error_code)?|omit) *=/,
    },
  ],
};
