import { chmodSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder, writeFiles } from './repository';

/**
 * A home whose `.local/bin`, which is not on the PATH, holds scripted programs under the names of coding CLIs.
 * Each script can use `args`, `env` and `say(...events)`.
 */
export function homeWithClients(scripts: Record<string, string>) {
  const HOME = temporaryFolder('home with space');
  const prelude =
    'const { env, argv: [, , ...args] } = process;\n' +
    'const say = (...events) => events.forEach((event) => console.log(JSON.stringify(event)));\n';
  for (const [name, script] of Object.entries(scripts)) {
    const file = `.local/bin/${name}`;
    if (process.platform === 'win32') {
      writeFiles(HOME, {
        [`${file}.cjs`]: prelude + script,
        [`${file}.cmd`]: `@node "%~dp0${name}.cjs" %*\r\n`,
      });
    } else {
      writeFiles(HOME, { [file]: `#!/usr/bin/env node\n${prelude}${script}` });
      chmodSync(path.join(HOME, file), 0o755);
    }
  }
  return { ...process.env, HOME, USERPROFILE: HOME };
}
