import path, { posix } from 'node:path';
import { anyOf, named } from '../file-kinds';
import type { Toolchain } from '../toolchain';
import { attachToGradle, gradleCommand, gradleFiles } from './gradle';
import { gradleDivider } from './gradle-script';
import { hints } from './hints';
import { attachToMaven } from './maven';
import { output } from './output';
import { pomDivider } from './pom';
import { syntax } from './syntax';
import { localScript } from '../../system/shell-words';

const support = /(^|\/)src\/(test|it\/java|testFixtures|(integration|functional)Test)\//;

export const jvm: Toolchain = {
  files: {
    source: ['java', 'kt', 'kts', 'scala', 'groovy', 'gradle'],
    manifests: ['pom.xml', ...gradleFiles],
    locks: ['gradle.lockfile'],
    settings: anyOf(
      named(String.raw`mvnw(\.cmd)?|junit-platform\.properties|testng\.xml`),
      /(^|\/)(\.mvn\/|META-INF\/services\/org\.(junit|testng))/,
    ),
    mixed: named(String.raw`pom\.xml|build\.gradle(\.kts)?`),
    support,
    testWords: /src\/it\//,
    isCode(file) {
      const above = /^(|.*?\/)src\/main\/(java|kotlin|scala|resources)\//.exec(file)?.[1];
      return above !== undefined && !support.test(above) && !/(^|\/)(testdata|__\w+__)\//.test(above);
    },
    holdsTests: (file) => /\/(Test[^/]*|IT[^/]*|[^/]*(Tests?|TestCase|IT|Spec))\.\w+$/.test(file),
    shadows: /^.*src\/main\/java\/org\/(junit|testng|assertj|hamcrest)\//,
    newTests: () => ({ beside: [], folders: ['src/test'] }),
    installedIfIgnored: ['.mvn'],
    caches: /^\.(gradle|kotlin)$/,
    generated(folder, has) {
      const name = posix.basename(folder);
      const isMavens = name === 'target' && has(folder, '../pom.xml');
      const isGradles =
        name === 'build' &&
        gradleFiles.some((file) => has(folder, '..', file)) &&
        ['classes', 'tmp', 'reports'].some((part) => has(folder, part));
      return isMavens || isGradles ? 'cache' : null;
    },
    builds: [{ from: /\.(java|kt|scala|groovy)$/, to: /(?<!wrapper)\.(jar|war|class)$/ }],
  },
  detect(site) {
    const wrapper = localScript('mvnw');
    const maven = `${site.files.includes('mvnw') ? wrapper : 'mvn'} -B test`;
    const command = site.files.includes('pom.xml') ? maven : gradleCommand(site);
    return Promise.resolve(command === null ? {} : { commands: [command] });
  },
  commands: {
    plain: [/^javac( |$)/, /^mvnw?( -\S+| clean)*( (compile|validate|\w+:check))+( -\S+)*$/],
    launchers: named('mvnw|gradlew'),
  },
  risks: [[/skipTests\b|testFailureIgnore\b/i, 'can pass without checking anything']],
  runners: [
    {
      name: 'maven',
      command: /^mvn[wd]?( .*)? (test|package|verify|install|integration-test|surefire:test)( |$)/,
    },
    {
      name: 'gradle',
      command: /^gradlew?( .*)? (?<!-x )(\S*:)?(test|check|build|\w+Test)( |$)(?!.*-x test\b)/,
    },
  ],
  attach: async (job) => (await attachToGradle(job)) ?? attachToMaven(job),
  output,
  variables: {
    searchPaths: ['CLASSPATH'],
    caches: (env, home) => ({
      read: [path.join(home, '.m2'), env.GRADLE_USER_HOME ?? path.join(home, '.gradle')],
    }),
  },
  syntax,
  setUp: {
    dividerFor(file) {
      const name = posix.basename(file);
      return name === 'pom.xml' ? pomDivider : name.startsWith('build.gradle') ? gradleDivider : null;
    },
  },
  copy: {
    manifests: named(String.raw`pom\.xml`),
    impliedPaths: (file, text) =>
      file.endsWith('pom.xml') && text.includes('<parent>') ? ['../pom.xml'] : [],
  },
  hints,
};
