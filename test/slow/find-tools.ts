// Runs once, while the real HOME and PATH are still known, and notes what the packaging and workflow tests need.
import { homedir } from 'node:os';
import path from 'node:path';
import { execaSync } from 'execa';
import which from 'which';

export function setup() {
  const cached = path.join(homedir(), '.cache', 'panda-ci', 'actionlint', 'bin', 'actionlint');
  const actionlint = ['actionlint', cached].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (actionlint) process.env.PANDA_TEST_ACTIONLINT = actionlint;
  else if (process.env.CI) throw new Error('The slow tests need actionlint on the PATH.');

  const setting = (name: string) => execaSync('npm', ['config', 'get', name]).stdout;
  const network = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i.test(name),
  );
  process.env.PANDA_TEST_NPM = JSON.stringify({
    ...Object.fromEntries(network),
    npm_config_registry: setting('registry'),
    npm_config_cache: setting('cache'),
  });
}
