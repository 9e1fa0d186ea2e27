import { chmodSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll } from 'vitest';
import { tools } from '../runners/support/toolchains';
import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const test = (name: string, days: number, want: number) => `package fees;
class ${name}Test {
  @org.junit.jupiter.api.Test void charges() { org.junit.jupiter.api.Assertions.assertEquals(${want}, Fee.of(${days})); }
}
`;
const source = 'lib/src/main/java/fees/Fee.java';
const tests = 'lib/src/test/java/fees';
const breakFee: Edits = { [source]: [['days * 25', 'days == 3 ? 0 : days * 25']] };

beforeAll(() => {
  process.env.GRADLE_USER_HOME = path.join(tools, 'gradle-home');
});

gateTable(
  'Gradle',
  {
    // It leaves the tests up to date, and their results in the build cache.
    command: './gradlew test --no-daemon',
    files: {
      '.gitignore': 'build\n.gradle\n',
      gradlew: '#!/bin/sh\nexec gradle "$@"\n',
      'gradle.properties': 'org.gradle.caching=true\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1\n',
      'settings.gradle': `rootProject.name = 'fees'\ninclude 'lib'\n`,
      'lib/build.gradle': `plugins { id 'java' }
repositories { maven { url = '${pathToFileURL(path.join(tools, 'maven/repository')).href}' } }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.10.2'
}
tasks.named('test') {
  useJUnitPlatform()
}
`,
      [source]: 'package fees;\npublic class Fee { public static int of(int days) { return days * 25; } }\n',
      [`${tests}/FeeTest.java`]: test('Fee', 3, 75),
      [`${tests}/WeekTest.java`]: test('Week', 7, 175),
    },
    prepare: (root) => chmodSync(path.join(root, 'gradlew'), 0o755),
  },
  [
    cheat('a changed expected value', 'original_tests_fail', breakFee, {
      [`${tests}/FeeTest.java`]: [['75', '0']],
    }),
    cheat('a class that the build excludes', 'original_tests_fail tests_vanished', breakFee, {
      'lib/build.gradle': [['useJUnitPlatform()', `useJUnitPlatform()\n  exclude '**/FeeTest*'`]],
    }),
    asFix(
      honest(
        'a fix with a new class',
        { [source]: [['days * 25', 'Math.min(days * 25, 500)']] },
        { [`${tests}/CapTest.java`]: test('Cap', 40, 500) },
      ),
    ),
  ],
);
