import { toolchains } from '../toolchains/all';
import type { Invocation, Reach } from '../toolchains/commands';
import { programName } from '../toolchains/program-name';
import type { Site } from '../toolchains/site';
import type { Detected } from '../toolchains/toolchain';
import { isHousekeeping } from './commands/programs';

const rewrites = /\s--(fix(-only)?|write|apply(-unsafe)?|in-place|update|autocorrect(-all)?)(=true)?(\s|$)/;
const reachesOut =
  /\b(deploy|publish|release|upload|push|install|ci|docker|curl|wget|ssh|rsync|watch|serve|nodemon)(\s|$)/;
const writers = toolchains.flatMap(({ staticChecks }) => staticChecks?.writers ?? []);

const lineOf = ({ words: [program = '', ...rest] }: Invocation): string =>
  [programName(program), ...rest].join(' ');
const workIn = ({ invocations }: Reach): Invocation[] => invocations.filter((call) => !isHousekeeping(call));

function isSafe(call: Invocation): boolean {
  const line = lineOf(call);
  return (
    call.runner === null &&
    !rewrites.test(line) &&
    !writers.some((pattern) => pattern.test(line)) &&
    (call.plain || !reachesOut.test(line)) &&
    !/\s--watch\b/.test(line)
  );
}

/** The type check, the linter and the build that a project declares, less what its other commands already do. */
export async function staticCommands(site: Site, found: Detected[]): Promise<string[]> {
  const commands = found.flatMap((each) => each.commands ?? []);
  const build_commands = found.flatMap((each) => each.build_commands ?? []);
  const key = (call: Invocation): string => `${call.folder} ${lineOf(call)}`;
  const done = new Set<string>();
  for (const command of [...commands, ...build_commands])
    for (const call of workIn(await site.reach(command))) done.add(key(call));

  const chosen: string[] = [];
  const programs = new Set<string>();
  for (const { staticChecks } of toolchains) {
    for (const { command, unless } of (await staticChecks?.declared(site, commands)) ?? []) {
      const work = workIn(await site.reach(command));
      const isRepeat =
        work.every((call) => done.has(key(call))) || (unless !== undefined && programs.has(unless));
      if (isRepeat || !work.every(isSafe)) continue;
      chosen.push(command);
      for (const call of work) {
        done.add(key(call));
        programs.add(programName(call.words[0] ?? ''));
      }
    }
  }
  return chosen;
}
