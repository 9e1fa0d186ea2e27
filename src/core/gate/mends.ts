import { z } from 'zod';
import type { CheckRules } from '../contract';
import { listed } from '../wording';

/** What the scratch copy needs beyond the contract, as found by trying. */
export const mendsSchema = z.object({
  /** Ignored files without which the base fails too. */
  carry: z.array(z.string()),
  /** The project's own commands that make such files. They run only in the copy. */
  build: z.array(z.string()),
  /** The copy lies at a short path with no spaces and no hidden folder. */
  short_path: z.boolean(),
});
export type Mends = z.infer<typeof mendsSchema>;

export const noMends: Mends = { carry: [], build: [], short_path: false };

export type CopyRules = CheckRules & { short_path?: boolean };

/** The rules of a run in the copy. A `RunState` will do as the argument. */
export function copyRules({
  contract,
  mends,
}: {
  contract: { checks: CheckRules };
  mends: Mends;
}): CopyRules {
  const { carry_files, build_commands } = contract.checks;
  return {
    ...contract.checks,
    carry_files: [...carry_files, ...mends.carry],
    build_commands: [...mends.build, ...build_commands],
    short_path: mends.short_path,
  };
}

export const quoted = (commands: string[]): string => listed(commands.map((command) => `"${command}"`));

export function mendsNote({ carry, build, short_path }: Mends): string | null {
  const parts = [
    carry.length > 0 && `is given ${listed(carry)}, which git ignores`,
    build.length > 0 && `runs ${quoted(build)} first`,
    short_path && 'lies at a short path, in no hidden folder',
  ].filter((part) => part !== false);
  return parts.length > 0
    ? `So that the tests can run there, Panda's scratch copy ${parts.join(', and ')}.`
    : null;
}
