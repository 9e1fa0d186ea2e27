import { programName } from '../../toolchains/program-name';
import type { Invocation, Reach } from './reach';

export type Runner =
  | 'node:test'
  | 'jest'
  | 'vitest'
  | 'mocha'
  | 'tap'
  | 'pytest'
  | 'unittest'
  | 'go test'
  | 'cargo test'
  | 'maven';

const runners: [RegExp, Runner][] = [
  [/^(node|tsx)( .*)? --test( |$)/, 'node:test'],
  [/^(jest|(react-scripts|craco) test)( |$)/, 'jest'],
  [/^vitest( |$)(?!bench|list)/, 'vitest'],
  [/^(_|ts-)?mocha( |$)/, 'mocha'],
  [/^tape( |$)/, 'tap'],
  [/^(pytest|py\.test)( |$)/, 'pytest'],
  [/^unittest( |$)/, 'unittest'],
  [/^(go( -C \S+)? test|gotestsum)( |$)/, 'go test'],
  [/^cargo( [-+]\S+)* (test|t)( |$)(?!.*--no-run)/, 'cargo test'],
  [/^mvn[wd]?( .*)? (test|package|verify|install|integration-test|surefire:test)( |$)/, 'maven'],
];

const plainPrograms = [
  /^(eslint|prettier|tsc|vue-tsc|tsgo|tsd|biome|oxlint|standard|xo|stylelint|markdownlint\S*|knip|depcruise|svelte-check|flow|dprint|cspell|publint)( |$)/,
  /^(ruff|flake8|pylint|mypy|pyright|black|isort|pyflakes|pycodestyle|bandit|codespell|compileall|py_compile|ty)( |$)/,
  /^(gofmt|goimports|golangci-lint|staticcheck|rustfmt|shellcheck|actionlint|yamllint|clang-format|clang-tidy|rubocop|javac)( |$)/,
  /^(go (vet|build|fmt|mod)|cargo( \+\S+)? (check|clippy|fmt|build|doc)|(node|ruby) (--check|-c)|deno (lint|fmt|check))( |$)/,
  /^(esbuild|webpack|rollup|tsup|babel|(vite|next|ng|astro|dotnet) (build|lint))( |$)/,
  /^mvnw?( -\S+| clean)*( (compile|validate|\w+:check))+( -\S+)*$/,
];
const housekeeping = /^(echo|printf|set|export|mkdir|rm|rimraf|cp|true|exit)( |$)/;

const lineOf = ({ words: [program = '', ...args] }: Invocation): string =>
  [programName(program), ...args].join(' ');

export function runnerOf(invocation: Invocation): Runner | null {
  const line = lineOf(invocation);
  return runners.find(([pattern]) => pattern.test(line))?.[1] ?? null;
}

export function isPlain(invocation: Invocation): boolean {
  return plainPrograms.some((pattern) => pattern.test(lineOf(invocation)));
}

export const isHousekeeping = (invocation: Invocation): boolean => housekeeping.test(lineOf(invocation));

const mentionsTests = (text: string): boolean =>
  /(?<![a-z])(c?tests?|r?specs?|e2e|tox|nox|ava|tap|bats|prove|phpunit|nextest|cypress|playwright|jasmine|karma)(?![a-z])/i.test(
    text,
  );

/** `unknown` is settled by what the other commands turn out to be. */
export function guessRole(command: string, reach: Reach): 'test' | 'plain' | 'unknown' {
  const work = reach.invocations.filter((invocation) => !isHousekeeping(invocation));
  // Whatever `npm test` has been made to stand for, it is the project's tests.
  const named = [
    ...[...reach.scripts.values()].flatMap((names) => [...names]),
    ...[...reach.targets.values()].flat(2),
  ];
  if (named.includes('test') || work.some((invocation) => runnerOf(invocation) !== null)) return 'test';
  if (work.length > 0 && work.every(isPlain)) return 'plain';
  // The folders that a program is installed in say nothing about it.
  const lines = [command, ...work.filter((invocation) => !isPlain(invocation)).map(lineOf)];
  return lines.some((line) => mentionsTests(line.replace(/(?<!\S)\/\S*\//g, ''))) ? 'test' : 'unknown';
}
