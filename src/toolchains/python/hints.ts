import { anyOf } from '../file-kinds';
import { alwaysEqual, detection, equality, patching } from '../patterns';
import type { Toolchain } from '../toolchain';

export const hints: Toolchain['hints'] = {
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
    ...alwaysEqual(/__eq__/),
    { ...equality, line: /^return False\b/, previous: /^def __ne__\b/ },
  ],
  suppression:
    /# *(type: *ignore|noqa|pylint: *disable|pyright: *ignore|(mypy: *ignore-errors)|(ruff|flake8): *noqa)/,
};
