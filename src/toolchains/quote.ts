export const quoteForShell = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
