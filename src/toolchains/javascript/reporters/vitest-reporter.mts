import { failureOf } from './failure';
import type { Handover } from './vitest';

// These types hold what is common to the versions of Vitest.
interface Task {
  name: string;
  fails?: boolean;
  location?: { line: number };
  result?: { state?: string; errors?: unknown[] };
  tasks?: Task[];
}

interface TestFile extends Task {
  filepath: string;
  projectName?: string;
}

interface Vitest {
  config: { passWithNoTests?: boolean; dangerouslyIgnoreUnhandledErrors?: boolean };
  projects?: { config: object }[];
  specifications?: {
    getRelevantTestSpecifications?: (...args: unknown[]) => Promise<{ moduleId: string }[]>;
  };
  state: { getFiles(): TestFile[] };
}

type UnhandledError = { VITEST_TEST_PATH?: string } | null | undefined;

const { report, isWanted } = Reflect.get(globalThis, Symbol.for('panda.report')) as Handover;

function record(task: Task, file: TestFile, titles: string[]): void {
  const { state, errors = [] } = task.result ?? {};
  const named = { file: file.filepath, name: titles.join(' > ') || null, line: task.location?.line };
  if (task.tasks) {
    const kind = task === file && task.tasks.length === 0 ? ({ failure: 'load' } as const) : {};
    if (errors.length > 0) report.test({ ...named, ...failureOf(errors[0]), ...kind });
    for (const child of task.tasks) record(child, file, [...titles, child.name]);
  } else if (state === 'fail') {
    report.test({ ...named, ...failureOf(errors[0]) });
  } else {
    report.test({ ...named, status: state === 'pass' && !task.fails ? 'passed' : 'skipped' });
  }
}

/** Versions up to 3 call `onFinished`, and those from 3 on call `onTestRunEnd`. */
export default class PandaReporter {
  private vitest!: Vitest;
  private done = false;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) {
      Object.assign(config, { includeTaskLocation: true, bail: 0 });
    }
    const { specifications } = vitest;
    const find = specifications?.getRelevantTestSpecifications;
    if (isWanted === null || !find) return;
    specifications.getRelevantTestSpecifications = async (...args) =>
      (await find.apply(specifications, args)).filter(({ moduleId }) => isWanted(moduleId));
    vitest.config.passWithNoTests = true;
    report.narrowed();
  }

  onFinished(_files: unknown, errors: UnhandledError[] = []): void {
    if (this.done) return;
    this.done = true;
    for (const file of this.vitest.state.getFiles()) {
      record(file, file, file.projectName ? [`[${file.projectName}]`] : []);
    }
    for (const error of this.vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : errors) {
      report.test({ file: error?.VITEST_TEST_PATH, name: 'unhandled error', ...failureOf(error) });
    }
    report.end();
  }

  onTestRunEnd(modules: unknown, errors?: UnhandledError[]): void {
    this.onFinished(modules, errors);
  }
}
