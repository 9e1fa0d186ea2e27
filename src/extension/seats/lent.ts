import type * as vscode from 'vscode';
import type { Host } from '../../runtime/host';
import { editorFetch } from './editor-fetch';
import { editorModels } from './editor-models';
import { keyName } from './keys';

/** What seats get from the editor, in a run and in a test alike. */
export function lentToSeats({
  secrets,
}: vscode.ExtensionContext): Pick<Host, 'secret' | 'fetch' | 'editorModels'> {
  return { secret: async (seat) => secrets.get(keyName(seat)), fetch: editorFetch, editorModels };
}
