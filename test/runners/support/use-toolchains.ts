// Runs before every test file, after the environment has been emptied: adds the toolchains and nothing else.
// Everything works offline, and HOME stays temporary.
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/repository';
import { tools } from './toolchains';

const programs: Record<string, string> = JSON.parse(process.env.PANDA_TEST_PROGRAMS);
for (const [name, target] of Object.entries(programs)) symlinkSync(target, path.join(process.env.PATH, name));

Object.assign(process.env, {
  PATH: [process.env.PATH, path.join(tools, 'python/bin')].join(path.delimiter),
  JAVA_HOME: path.resolve(programs.java, '../..'),
  MAVEN_OPTS: `-Duser.home=${process.env.HOME} -XX:TieredStopAtLevel=1`,
  GOCACHE: path.join(tools, 'go-build'),
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CGO_ENABLED: '0',
  CARGO_NET_OFFLINE: 'true',
  npm_config_offline: 'true',
  PIP_NO_INDEX: '1',
});
writeFiles(process.env.HOME, {
  '.m2/settings.xml': `<settings><offline>true</offline><localRepository>${tools}/maven/repository</localRepository></settings>`,
});
