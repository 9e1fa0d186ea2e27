// `panda hook git EVENT`, which the script of "panda install git" calls.
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/errors';
import { isPass } from '../core/run/status-rules';
import { holdsUp, judgeOutgoing, outgoing } from '../runtime/agent/git-hook';
import { reportText } from './render/report';
import { plain } from './render/style';
import { openTerminal } from './terminal';

/** Git aims these at the repository, and a test that runs git would write there. */
const aimed = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|EXEC_PATH$|SSH)/;

/** Returns the exit code. Where Panda cannot judge, it says so and lets git go on. */
export async function runGitHook(name: string | undefined): Promise<number> {
  if (process.env.PANDA_SEAT) return 0;
  const terminal = openTerminal();
  const [event, verb] = name === 'pre-commit' ? ([name, 'commit'] as const) : (['pre-push', 'push'] as const);
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !aimed.test(key)));
  const input = event === 'pre-push' ? await text(process.stdin) : '';
  const index = path.resolve(process.env.GIT_INDEX_FILE ?? path.join('.git', 'index'));
  const options = { signal: terminal.interrupt(), onSteps: (labels: string[]) => terminal.progress(labels) };

  for (const target of outgoing(event, input, index)) {
    try {
      const view = await judgeOutgoing(process.cwd(), { name: 'git hook', env }, target, options);
      if (!view && event === 'pre-push')
        terminal.say('Panda checked nothing, since a remote already has all of this code.');
      if (!view) continue;
      terminal.say(reportText(view, terminal.sayStyle));
      if (holdsUp(view)) {
        terminal.say(`Panda stopped the ${verb}. "git ${verb} --no-verify" goes ahead without a check.`);
        return 1;
      }
      if (!isPass(view.status)) terminal.say(`Panda lets the ${verb} go on, although it has not passed.`);
    } catch (error) {
      if (options.signal.aborted) return 1;
      terminal.say(plain(`Panda could not check this ${verb}, and lets it go on. ${messageOf(error)}`));
    }
  }
  return 0;
}
