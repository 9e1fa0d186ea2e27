import { existsSync } from 'node:fs';
import path from 'node:path';
import { concerns } from '../concerns';
import { programName } from '../program-name';
import { compilerErrors, type Report } from '../report';
import type { Attachment, Job } from '../runner';
import type { Site } from '../site';
import wrapper from './reporters/gradle.ts?text';
import initScript from './reporters/init.gradle?text';
import { isWindows } from '../../system/platform';

export const gradleFiles = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

const diagnostics = [/^(\S.*?\.java):\d+: error: .*/gm, /^e: (?:file:\/\/)?(.+?\.kt):.*/gm];

export function gradleCommand({ files }: Site, windows = isWindows()): string | null {
  const hasTests = files.some((file) => /(^|\/)src\/test\//.test(file));
  if (!hasTests || !gradleFiles.some((name) => files.includes(name))) return null;
  if (!files.includes('gradlew')) return 'gradle test';
  // Windows finds the script before Panda's stand-in, so nothing else would make the tests run again.
  return windows ? 'gradlew cleanTest test --continue' : './gradlew test';
}

/** Patterns for the classes of these files, with their nested ones; none unless the files are all Gradle's. */
function classesOf(files: string[]): string[] {
  const names = files.flatMap(
    (file) => /(?:^|\/)src\/\w*[Tt]est\/(?:.*\/)?(\w+)\.(?:java|kt|groovy)$/.exec(file)?.[1] ?? [],
  );
  return names.length === files.length ? names.map((name) => `*${name}*`) : [];
}

/** What the output says of modules that wrote no report: they did not compile, or ran no tests. */
function readOutput(output: string, root: string): Report[] {
  const tests = compilerErrors(output, diagnostics, { root, cwd: root });
  const explained = tests.length > 0 || /^> Task \S*:test (SKIPPED|NO-SOURCE)/m.test(output);
  return explained ? [{ runner: 'gradle', tests, flaw: null, narrowed: false }] : [];
}

export async function attachToGradle(job: Job): Promise<Attachment | null> {
  // Beside a POM, a command that names neither tool is taken for Maven's.
  const marks = existsSync(path.join(job.cwd, 'pom.xml')) ? [] : gradleFiles;
  if (job.runners.includes('maven') || !concerns(job, /^gradlew?$/, marks)) return null;
  const program = job.calls.some(([word = '']) => programName(word) === 'gradlew') ? 'gradlew' : 'gradle';
  const classes = classesOf(job.only ?? []);
  const written = await job.watch(['**/build/test-results/**/TEST-*.xml']);
  // A daemon would be ended with the check, or was started outside it.
  const options = [job.env.GRADLE_OPTS ?? '', '-Dorg.gradle.daemon=false', '-Dorg.gradle.caching=false'];
  return {
    files: {
      [`${program}.cjs`]: wrapper,
      'init.gradle': initScript,
      'gradle-classes.txt': classes.join('\n'),
    },
    wrapped: { program, subcommands: [] },
    env: { GRADLE_OPTS: options.join(' ').trim() },
    async collect(output) {
      const narrowed = classes.length > 0 && existsSync(path.join(job.reports, 'gradle.steered'));
      const reports = await job.readJunit(await written(), 'gradle');
      const others = job.runners.includes('gradle') ? readOutput(output, job.root) : [];
      return [...reports, ...others].map((report) => ({ ...report, narrowed }));
    },
  };
}

/** The sources that a class may be in, given a report in `MODULE/build/test-results/TASK`. */
export function gradleSources(parts: string[], report: string): string[] {
  const endings = { java: 'java', kotlin: 'kt', groovy: 'groovy' };
  return [path.basename(path.dirname(report)), 'test'].flatMap((set) =>
    Object.keys(endings).flatMap((language) =>
      Object.values(endings).map(
        (ending) => `${path.join(report, '../../../../src', set, language, ...parts)}.${ending}`,
      ),
    ),
  );
}
