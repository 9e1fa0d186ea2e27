/** Settings as they will stand in the project's file, a line for each. */
export function settingsText(settings: Record<string, string[]>): string {
  return Object.entries(settings)
    .map(([key, values]) => `"${key}": [${values.map((value) => JSON.stringify(value)).join(', ')}]`)
    .join('\n');
}
