import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

const shellTools =
  'sh bash env cat cp mv rm mkdir ls ln touch chmod sleep kill ps echo printf true false test grep sed awk tr cut sort head tail ' +
  'wc find xargs dirname basename readlink uname expr tee tar gzip make setsid id';

/** A PATH of one folder that holds Node, the usual shell tools and the named ones, and so no coding client. */
export function toolPath(folder: string, tools: string[]) {
  mkdirSync(folder, { recursive: true });
  for (const tool of ['node', ...shellTools.split(' '), ...tools]) {
    const found = tool === 'node' ? process.execPath : which.sync(tool, { nothrow: true });
    const link = path.join(folder, tool);
    if (found && !existsSync(link)) symlinkSync(realpathSync(found), link);
  }
  return folder;
}
