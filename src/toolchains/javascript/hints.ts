import { posix } from 'node:path';
import { anyOf, named } from '../file-kinds';
import {
  catchClauses,
  detection,
  patching,
  unwrittenWords,
  type Handler,
  type HintRules,
} from '../hint-rules';
import { childrenOf, field, nodesOf, type Node } from '../syntax';

/** `.catch(() => {})`. Where nothing waits for the promise, that only keeps the process alive. */
const promiseHandlers = (root: Node): Handler[] =>
  nodesOf(root, 'call_expression').flatMap((call) => {
    const node = field(field(call, 'function'), 'property');
    const body = node?.text === 'catch' ? field(childrenOf(field(call, 'arguments'))[0], 'body') : null;
    const isAwaited = /^(await_expression|return_statement)$/.test(call.parent?.type ?? '');
    return node && body && isAwaited ? [{ node, body, guarded: null, broad: true }] : [];
  });

const strictness = String.raw`(strict\w*|noImplicit\w+|noUnchecked\w+|noUnused\w+|checkJs|noEmitOnError|exactOptionalPropertyTypes|useUnknownInCatchVariables)`;

export const hints: HintRules = {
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
  ],
  suppression: /(\/\/|\/\*) *(eslint-disable|@ts-(ignore|nocheck|expect-error)|biome-ignore)/,
  equals: /^(equals|asymmetricMatch)$/,
  isUnwritten: (statement, { type }) =>
    statement.startsWith('throw ') &&
    unwrittenWords.test(statement) &&
    // A base class says this of what its subclasses must supply.
    (type !== 'method_definition' || /\b(yet|todo)\b/i.test(statement)),
  handlers: (root) => [...catchClauses(root, () => true), ...promiseHandlers(root)],
  importsModule: (specifier, from, { path, name }) =>
    specifier.startsWith('.') && [path, name].includes(posix.join(from, '..', specifier)),
  passesNamesOn: /\bexport \*(?! as)|\.\.\.require\(/,
  neutralNames: /^(assert|expect|Math|Number|String|Boolean|console|undefined)$/,
  assertion: /^(await )?(assert\b|expect\(|t\.(is|ok|true|pass|equal|deepEqual|assert)\b)/,
  tautology: anyOf(
    /^(assert(\.ok)?|t\.(ok|true))\((true|1|.* \|\| true)(, ['"`].*)?\)$/,
    /^expect\((true|1)\)\.(toBeTruthy\(\)|toBeDefined\(\))$/,
    /^expect\((?<subject>[\w.'"]+)\)\.to(Be|Equal|StrictEqual)\(\k<subject>\)$/,
    /^(assert|t)\.(is|\w*[eE]qual)\((?<actual>[\w.'"]+), \k<actual>\)$(?<!not.*)/,
    // No matcher is called.
    /^expect\(([^()]|\([^()]*\))*\)(\.(not|to[A-Z]\w+))*$/,
  ),
  settings: [
    {
      files: named(String.raw`[jt]sconfig[\w.-]*\.json`),
      lax: new RegExp(`\\b${strictness}: false|\\bnoCheck: true`),
      strict: new RegExp(`\\b${strictness}: true`),
      exemptions: /^exclude:/,
    },
    {
      files: named(String.raw`\.eslintrc(\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|\.oxlintrc\.json`),
      lax: /\brules: .*: \[?(off|0)\b/,
      strict: /\brules: .*: \[?(error|2)\b/,
      exemptions: /\b(ignores|ignorePatterns):/,
    },
    { files: named(String.raw`\.eslintignore`), lax: /^[^#!]/ },
    {
      files: named(String.raw`package\.json|(jest|vite|vitest)\.config\.\w+|\.(nyc|c8)rc(\.\w+)?`),
      floor:
        /(?:\b(?:lines|branches|functions|statements): |--(?:lines|branches|functions|statements)[ =])(?=\d)/,
      ceiling: /--max-warnings[ =]/,
      lax: /^scripts: (lint|type-?check|types)\S*: .*(\|\| *(true|exit 0)|^echo\b)/,
      exemptions: /\b(coveragePathIgnorePatterns|(coverage|nyc|c8): exclude):/,
    },
  ],
};
