import cargo from './cargo.ts?text';

/** The text of each file by its path in the hooks folder. */
export const rustReporters: Record<string, string> = { 'cargo.cjs': cargo };
