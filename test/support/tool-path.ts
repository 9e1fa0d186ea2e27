import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

const shellTools =
  'sh bash env cat cp mv rm mkdir ls ln touch chmod sleep kill ps echo printf true false test grep sed awk tr cut sort head tail ' +
  'wc find xargs dirname basename readlink uname expr tee tar gzip make setsid id';

/** A PATH that holds Node, the usual shell tools and the named ones, and so no coding client. */
export function toolPath(folder: string, tools: string[]) {
  if (process.platform === 'win32') return windowsPath(tools);
  mkdirSync(folder, { recursive: true });
  for (const tool of ['node', ...shellTools.split(' '), ...tools]) {
    const found = tool === 'node' ? process.execPath : which.sync(tool, { nothrow: true });
    const link = path.join(folder, tool);
    if (found && !existsSync(link)) symlinkSync(realpathSync(found), link);
  }
  return folder;
}

/** A link needs a privilege there, and a program finds its libraries beside itself. So each keeps its own folder. */
function windowsPath(tools: string[]) {
  const git = which.sync('git');
  const folders = [
    path.dirname(process.execPath),
    ...tools.flatMap((tool) => which.sync(tool, { nothrow: true }) ?? []).map((file) => path.dirname(file)),
    // Git for Windows brings the shell tools.
    ...['../usr/bin', '../../usr/bin'].map((place) => path.join(path.dirname(git), place)).filter(existsSync),
    path.join(process.env.SystemRoot, 'System32'),
  ];
  const hasClient = (folder: string) =>
    ['claude', 'codex', 'opencode'].some((name) => which.sync(name, { path: folder, nothrow: true }));
  const tainted = folders.find(hasClient);
  if (tainted)
    throw new Error(
      `${tainted} holds a coding client, which the tests must not find. Use another installation of Node.`,
    );
  return [...new Set(folders)].join(path.delimiter);
}
