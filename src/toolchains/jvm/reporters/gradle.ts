// Stands in for `gradle` and `gradlew`. The results are read from the reports that Gradle writes.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { hooks, isActive, settings } from '../../reporting/report';
import { given, run } from '../../reporting/stand-in';

const script = path.join(hooks, 'init.gradle');

if (isActive() && !given.includes(script)) {
  writeFileSync(path.join(settings.reports, 'gradle.steered'), '');
  const args = given.filter((arg) => arg !== '--fail-fast');
  run(['--init-script', script, ...(args.includes('--continue') ? [] : ['--continue']), ...args]);
} else {
  run(given);
}
