import go from './go.ts?text';

/** The text of each file by its path in the hooks folder. */
export const goReporters: Record<string, string> = { 'go.cjs': go };
