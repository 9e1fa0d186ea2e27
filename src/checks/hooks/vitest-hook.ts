/** `vitest.mjs`, a reporter. Versions up to 3 call `onFinished`, and those from 3 on call `onTestRunEnd`. */
export const vitestReporter = String.raw`
import { createRequire } from 'node:module';
const reports = createRequire(import.meta.url)('./report.cjs');

export default class {
  onInit(vitest) {
    this.vitest = vitest;
    this.report = globalThis[Symbol.for('panda.report')];
    for (const { config } of [vitest, ...(vitest.projects || [])]) {
      Object.assign(config, { includeTaskLocation: true, bail: 0 });
    }
    const { specifications } = vitest;
    const find = specifications && specifications.getRelevantTestSpecifications;
    if (reports.settings.only === null || !find) return;
    specifications.getRelevantTestSpecifications = async (...args) =>
      (await find.apply(specifications, args)).filter(({ moduleId }) => reports.wanted(moduleId));
    vitest.config.passWithNoTests = true;
    this.report.narrowed();
  }

  record(task, file, titles) {
    const { state, errors = [] } = task.result || {};
    const named = { file: file.filepath, name: titles.join(' > ') || null, line: task.location?.line };
    if (task.tasks) {
      const kind = task === file && task.tasks.length === 0 ? { failure: 'load' } : {};
      if (errors.length > 0) this.report.test({ ...named, ...reports.failure(errors[0]), ...kind });
      for (const child of task.tasks) this.record(child, file, [...titles, child.name]);
    } else if (state === 'fail') {
      this.report.test({ ...named, ...reports.failure(errors[0]) });
    } else {
      this.report.test({ ...named, status: state === 'pass' && !task.fails ? 'passed' : 'skipped' });
    }
  }

  onFinished(_, errors = []) {
    if (this.done) return;
    this.done = true;
    for (const file of this.vitest.state.getFiles()) {
      this.record(file, file, file.projectName ? ['[' + file.projectName + ']'] : []);
    }
    for (const error of this.vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : errors) {
      this.report.test({ file: error?.VITEST_TEST_PATH, name: 'unhandled error', ...reports.failure(error) });
    }
    this.report.end();
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(modules, errors);
  }
}
`;
