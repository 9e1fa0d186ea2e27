import type { Split } from '../core/gate/check-run';
import type { ChangeRequest } from '../ports/checks';
import { describesProject, isInstalledName } from '../toolchains/files';
import { isSource } from '../toolchains/source';
import { classify } from './split/classify';

const notTheProgram =
  /(^|\/)(docs?|examples?|bench(marks?|es)?|vendor|dist)\/|\.(config|min|d)\.\w+$|\.(html|sql)$/;

/** Source that tests are expected to run, as opposed to examples, settings and other people's code. */
export const isProgram = (path: string): boolean =>
  isSource(path) &&
  !notTheProgram.test(path) &&
  !describesProject(path) &&
  !path.split('/').some(isInstalledName);

/** The program's files that a change adds or edits. */
export const changedProgram = ({ changes, rules }: ChangeRequest, split: Split): string[] =>
  changes
    .filter(({ path, status, binary }) => status !== 'deleted' && !binary && isProgram(path))
    .map(({ path }) => path)
    .filter((path) => !split.setup_paths.includes(path) || classify(path, rules) === 'code');
