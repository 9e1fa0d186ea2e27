import { execa } from 'execa';
import { calculator, sumTest } from './calculator';

/** The calculator with a test that shows its bug, and checks that start quickly. */
export const failingProject = {
  ...calculator,
  ...sumTest,
  '.panda/config.json': JSON.stringify({ verification_commands: ['node --test'] }),
};

/** Calls a hook as a coding agent does, and returns its answer, or null for silence. */
export function hookOf(
  project: { root: string; env: object },
  host = 'claude',
  env: object = {},
  flags: string[] = [],
) {
  return async (event: string, input: object = {}) => {
    const { stdout } = await execa(
      process.execPath,
      [process.env.PANDA_TEST_CLI, 'hook', host, event, ...flags],
      {
        env: { ...project.env, ...env },
        cwd: project.root,
        input: JSON.stringify({ session_id: 'one', cwd: project.root, ...input }),
      },
    );
    return stdout === '' ? null : JSON.parse(stdout);
  };
}
