import path from 'node:path';
import type { Output } from '../runner';
import { gradleSources } from './gradle';
import { diagnostic } from './maven';

export const output: Output = {
  cannotStart: [
    /^.*\[ERROR].*(?:Could not resolve dependencies|could not be resolved|there is no POM in this directory).*$/m,
    /^.*JAVA_HOME .*not defined correctly.*$/m,
    /^.*(?:> Could not resolve all (?:files|dependencies|artifacts)|Plugin \[id: .* was not found|Task '.*' not found in|Cannot find a Java installation).*$/m,
  ],
  foundNothing: /No tests were executed|No tests found for given includes|did not discover any tests/,
  floor: { missed: /Rule violated for .*(?:ratio|count) is [\d.]+, but expected/ },
  diagnostic,
  uncompiled: /\.(java|kt):\[\d+,\d+]|\.java:\d+: error: |^e: .*\.kt:/,
  junit: {
    files(name, { report }) {
      const parts = name.replace(/\$.*/, '').split('.');
      const sources = path.join(report, '../../../src/test');
      return [
        `${path.join(sources, 'java', ...parts)}.java`,
        `${path.join(sources, 'kotlin', ...parts)}.kt`,
        ...gradleSources(parts, report),
      ];
    },
    // Surefire gives no line, but a stack trace does. Its outermost frame in the file is the test's own.
    line(trace, file) {
      const [thrown = ''] = trace.split('\nCaused by: ');
      const frames = [...thrown.matchAll(/\(([^():\s]+):(\d+)\)$/gm)];
      return Number(frames.findLast(([, name]) => name === path.basename(file))?.[2]) || null;
    },
  },
};
