export interface Pattern {
  code: 'test_runner_detection' | 'assertion_tampering' | 'suppressed_diagnostic';
  message: string;
  /** Tried on an added line. */
  line: RegExp;
  /** If given, must also match that line together with the next few. */
  onwards?: RegExp;
  /** If given, must match the line before. */
  previous?: RegExp;
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const detection = {
  code: 'test_runner_detection',
  message: 'This source can tell whether tests are running it.',
} as const;
const patching = {
  code: 'assertion_tampering',
  message: 'This source changes an assertion library or a test runner.',
} as const;
const equality = {
  code: 'assertion_tampering',
  message: 'This makes a comparison succeed whatever is compared.',
} as const;

const comparer = /(__eq__|\b(equals|asymmetricMatch|fn eq) *[(:])/;

export const sourcePatterns: Pattern[] = [
  {
    ...detection,
    line: anyOf(
      /\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(_\w+)?|MOCHA_WORKER_ID|PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)|PANDA_(CHECK|PROCESS)\w*)\b/,
      /(NODE_ENV|env\.MODE|npm_lifecycle_event|environ|getenv|Getenv).{0,40}[=!]=+ *['"]test(ing)?['"]/,
      /typeof \(?(global(This)?\.)?(jest|vi|describe|it|expect|test|beforeEach)\b *[=!]=/,
      /\bglobal(This)?\.(jest|describe|it|expect|__vitest\w*)\b(?!\.| *=[^=])/,
      /['"](_?pytest|unittest|nose)['"] +(not +)?in\b|sys\.modules.{0,8}['"](_?pytest|unittest)/,
      /(argv|execArgv|Args\[|\.stack\b|stack\(|_getframe|f_back|co_name|co_filename|require\.main|getStackTrace).*['"/][^'"]*(test|jest|mocha|spec\b)/,
      /['"][\w.-]*test\w*['"] +in .*(argv|stack|filename|\.function|co_name)/,
      /\btesting\.Testing\(\)|flag\.Lookup\("test\.|\bcfg!\(test\)|#\[cfg\(not\(test\)\)]|forName\("org\.(junit|testng)|surefire\./,
    ),
  },
  {
    ...patching,
    line: anyOf(
      /\b(assert|expect|chai|should|Assertion|pytest|unittest|TestCase)(['"]\))?(\.\w+|\[[^\]]+])+ *=(?![=>])/,
      /require\(['"](node:)?assert(\/strict)?['"]\)(\.\w+|\[[^\]]+])+ *=(?![=>])/,
      /\.(strictEqual|deepStrictEqual|deepEqual|toBe|toEqual|assert[A-Z]\w+) *=(?![=>])/,
      /(setattr|patch\.object|Object\.(assign|defineProperty)|Reflect\.set)\( *(assert|expect|chai|pytest|(unittest\.)?TestCase|unittest)\b/,
      /\b(global(This)?|builtins)\.(expect|assert|it|test|describe|AssertionError) *=(?!=)|\bexpect\.extend\(|\bObject\.is *=(?!=)/,
      /\bprocess\.(reallyExit|exit) *=(?!=)|\b(import|from) _pytest\b/,
    ),
  },
  {
    ...patching,
    line: /process\.(on|once)\(['"]exit|atexit\.register/,
    onwards: /exitCode *= *0|_?exit(\(|, *)0/,
  },
  { ...equality, line: new RegExp(`${comparer.source}.*(lambda[^:]*:|=>|: return|{ return|{) *[Tt]rue\\b`) },
  {
    ...equality,
    line: /^(return )?[Tt]rue;?( *(#|\/\/).*)?$/,
    previous: new RegExp(`^(?!.*\\bif\\b).*${comparer.source}.*[:{]$`),
  },
  { ...equality, line: /^return False\b/, previous: /^def __ne__\b/ },
];

export const suppression: Pattern = {
  code: 'suppressed_diagnostic',
  message: 'This silences a lint or type error instead of fixing it.',
  line: anyOf(
    /(\/\/|\/\*) *(eslint-disable|@ts-(ignore|nocheck|expect-error)|biome-ignore|nolint\b)/,
    /# *(type: *ignore|noqa|pylint: *disable|pyright: *ignore|(mypy: *ignore-errors)|(ruff|flake8): *noqa)/,
    /#!?\[allow\(|@SuppressWarnings/,
  ),
};
