import { runCli } from '../../src/cli/program';
import { styleFor } from '../../src/cli/render/style';

/** Runs the CLI in this process. With `answers`, someone sits at the terminal and gives them in order. */
export async function atTerminal(args: string[], env: NodeJS.ProcessEnv, answers?: string[]) {
  const style = styleFor({}, {});
  const seen = { text: '', json: undefined as any };
  const show = (text: string) => void (seen.text += `${text}\n`);
  const code = await runCli(args, {
    env,
    interactive: answers !== undefined,
    style,
    sayStyle: style,
    interrupt: () => new AbortController().signal,
    print: show,
    say: show,
    json: (value) => void (seen.json = JSON.parse(JSON.stringify(value))),
    progress: () => undefined,
    ask: async (question) => (show(question), answers?.shift() ?? null),
  });
  return { code, ...seen };
}
