import { watching } from '../../src/engine/checking/lines';
import { changeOf } from './changes';
import { folderWith, realChecks, runChecks } from './checks';

/** Runs a command on new files, and says of each source file which lines did not run, or why that is unknown. */
export async function unrunLines(files, command: string, prepare = (root: string) => root, options = {}) {
  const { request, split } = await changeOf({ 'README.md': '' }, files, { commands: [command] });
  const { watched, marked } = await realChecks().changedLines(request, split);
  const texts = Object.fromEntries(marked.map(({ path, markedText }) => [path, markedText]));
  const root = prepare(folderWith({ ...files, ...texts }));
  const { run, lines } = await watching([...watched, ...marked], async (watch) => {
    return { results: await runChecks(root, [command], { watch, ...options }) } as any;
  });
  const [{ exit_code, output }] = run.results as any;
  if (exit_code !== 0) throw new Error(output);
  const unrun = Object.fromEntries(
    lines.map(({ path, unrun, why }) => [
      path,
      why ?? unrun.map(({ line_start, line_end }) => `${line_start}-${line_end}`).join(),
    ]),
  );
  return { unrun, lines, root };
}
