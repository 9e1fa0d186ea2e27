import path, { posix } from 'node:path';
import { anyOf, named } from '../file-kinds';
import type { Toolchain } from '../toolchain';
import { hints } from './hints';
import { attach, output } from './maven';
import { pomDivider } from './pom';
import { syntax } from './syntax';

const support = /(^|\/)src\/(test|it\/java|testFixtures)\//;

export const jvm: Toolchain = {
  files: {
    source: ['java', 'kt', 'kts', 'scala', 'groovy', 'gradle'],
    manifests: ['pom.xml'],
    locks: ['gradle.lockfile'],
    settings: anyOf(
      named(String.raw`mvnw(\.cmd)?|junit-platform\.properties|testng\.xml`),
      /(^|\/)(\.mvn\/|META-INF\/services\/org\.(junit|testng))/,
    ),
    mixed: named(String.raw`pom\.xml`),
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
    caches: /^\.gradle$/,
    generated: (folder, has) =>
      posix.basename(folder) === 'target' && has(folder, '../pom.xml') ? 'cache' : null,
    builds: [{ from: /\.(java|kt|scala|groovy)$/, to: /(?<!wrapper)\.(jar|war|class)$/ }],
  },
  detect({ files }) {
    const wrapper = process.platform === 'win32' ? 'mvnw' : './mvnw';
    return Promise.resolve(
      files.includes('pom.xml') ? { commands: [`${files.includes('mvnw') ? wrapper : 'mvn'} -B test`] } : {},
    );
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
  ],
  attach,
  output,
  variables: { searchPaths: ['CLASSPATH'], caches: (_, home) => ({ read: [path.join(home, '.m2')] }) },
  syntax,
  setUp: { dividerFor: (file) => (posix.basename(file) === 'pom.xml' ? pomDivider : null) },
  copy: {
    manifests: named(String.raw`pom\.xml`),
    impliedPaths: (file, text) =>
      file.endsWith('pom.xml') && text.includes('<parent>') ? ['../pom.xml'] : [],
  },
  hints,
};
