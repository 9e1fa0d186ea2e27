import * as vscode from 'vscode';

/** A file system, unlike a content provider, lets its editors come back after a reload. */
export function readOnlyFiles(read: (uri: vscode.Uri) => Promise<string>): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const never = new vscode.Disposable(() => undefined);
  return {
    onDidChangeFile: () => never,
    watch: () => never,
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 }),
    readFile: async (uri) => Buffer.from(await read(uri)),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
}
