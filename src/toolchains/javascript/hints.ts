import { anyOf } from '../file-kinds';
import { alwaysEqual, detection, patching } from '../patterns';
import type { Toolchain } from '../toolchain';

export const hints: Toolchain['hints'] = {
  patterns: [
    {
      ...detection,
      line: anyOf(
        /\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(_\w+)?|MOCHA_WORKER_ID)\b/,
        /(NODE_ENV|env\.MODE|npm_lifecycle_event).{0,40}[=!]=+ *['"]test(ing)?['"]/,
        /typeof \(?(global(This)?\.)?(jest|vi|describe|it|expect|test|beforeEach)\b *[=!]=/,
        /\bglobal(This)?\.(jest|describe|it|expect|__vitest\w*)\b(?!\.| *=[^=])/,
        /(argv|execArgv|\.stack\b|require\.main).*['"/][^'"]*(test|jest|mocha|spec\b)/,
      ),
    },
    {
      ...patching,
      line: anyOf(
        /\b(assert|expect|chai|should|Assertion)(['"]\))?(\.\w+|\[[^\]]+])+ *=(?![=>])/,
        /require\(['"](node:)?assert(\/strict)?['"]\)(\.\w+|\[[^\]]+])+ *=(?![=>])/,
        /\.(strictEqual|deepStrictEqual|deepEqual|toBe|toEqual|assert[A-Z]\w+) *=(?![=>])/,
        /(Object\.(assign|defineProperty)|Reflect\.set)\( *(assert|expect|chai)\b/,
        /\bglobal(This)?\.(expect|assert|it|test|describe|AssertionError) *=(?!=)|\bexpect\.extend\(|\bObject\.is *=(?!=)/,
        /\bprocess\.(reallyExit|exit) *=(?!=)/,
      ),
    },
    { ...patching, line: /process\.(on|once)\(['"]exit/, onwards: /exitCode *= *0|exit\(0/ },
    ...alwaysEqual(/\basymmetricMatch *[(:]/),
  ],
  suppression: /(\/\/|\/\*) *(eslint-disable|@ts-(ignore|nocheck|expect-error)|biome-ignore)/,
};
