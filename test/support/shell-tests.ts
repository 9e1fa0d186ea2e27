// The smallest project with per-test results: each test/*.t is one shell test, reported as TAP.
import { spawnSync } from 'node:child_process';
import { scenario } from './scenario';

const command = 'sh test/run.sh';

const shellProject = {
  'src/a.txt': 'good\n',
  'test/a.t': 'grep -q good src/a.txt\n',
  'test/run.sh': `echo "TAP version 13"; n=0; code=0
for t in test/*.t; do n=$((n+1)); if sh "$t"; then echo "ok $n - $t"; else echo "not ok $n - $t"; code=1; fi; done
echo "1..$n"; exit $code
`,
};

export function shellScenario(files = {}) {
  const repo = scenario({ ...shellProject, ...files });
  return {
    ...repo,
    check: (...flags: string[]) => repo.panda('check', '--no-review', '--test-command', command, ...flags),
    ownTestsPass: () => spawnSync('sh', ['test/run.sh'], { cwd: repo.root }).status === 0,
  };
}
