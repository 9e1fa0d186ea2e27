import { askText } from '../quick-input';

export function keyName(seat: string): string {
  return `seat-key:${seat}`;
}

/** Undefined if the user cancels. The key goes to the editor's secret storage and never to a file. */
export async function askForKey(provider: string, hint: string): Promise<string | undefined> {
  const key = await askText({
    title: `API key for ${provider}`,
    prompt: `Kept in the editor’s secret storage. ${hint}`,
    password: true,
  });
  return key?.trim();
}
