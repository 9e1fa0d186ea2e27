import { toolchains } from '../../toolchains/all';
import type { Invocation, Reach } from '../../toolchains/commands';
import { programName } from '../../toolchains/program-name';
import type { Runner } from '../../toolchains/runner';

const runners = toolchains.flatMap((toolchain) => toolchain.runners ?? []);
const plainPrograms = toolchains.flatMap(({ commands }) => commands?.plain ?? []);
const housekeeping = /^(echo|printf|set|export|mkdir|rm|rimraf|cp|true|exit)( |$)/;
const testWords = [
  'tests?',
  'specs?',
  'e2e',
  'tap',
  ...toolchains.flatMap(({ commands }) => commands?.testWords ?? []),
];
const mentionsTests = new RegExp(`(?<![a-z])(${testWords.join('|')})(?![a-z])`, 'i');

const lineOf = ([program = '', ...args]: string[]): string => [programName(program), ...args].join(' ');

export const runnerOf = (words: string[]): Runner | null =>
  runners.find(({ command }) => command.test(lineOf(words))) ?? null;

export const runnerNamed = (name: string): Runner | undefined =>
  runners.find((runner) => runner.name === name);

export const isPlain = (words: string[]): boolean =>
  plainPrograms.some((pattern) => pattern.test(lineOf(words)));

export const isHousekeeping = ({ words }: Invocation): boolean => housekeeping.test(lineOf(words));

/** `unknown` is settled by what the other commands turn out to be. */
export function guessRole(command: string, reach: Reach): 'test' | 'plain' | 'unknown' {
  const work = reach.invocations.filter((invocation) => !isHousekeeping(invocation));
  // Whatever a script called `test` has been made to stand for, it is the project's tests.
  const named = [
    ...[...reach.scripts.values()].flatMap((names) => [...names]),
    ...[...reach.targets.values()].flat(2),
  ];
  if (named.includes('test') || work.some(({ runner }) => runner !== null)) return 'test';
  if (work.length > 0 && work.every(({ plain }) => plain)) return 'plain';
  // The folders that a program is installed in say nothing about it.
  const lines = [command, ...work.filter(({ plain }) => !plain).map(({ words }) => lineOf(words))];
  return lines.some((line) => mentionsTests.test(line.replace(/(?<!\S)\/\S*\//g, ''))) ? 'test' : 'unknown';
}
