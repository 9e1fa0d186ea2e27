import type { Commands } from '../commands';
import { programName } from '../program-name';
import { followScripts } from './package-scripts';

const installedRunner = /node_modules\/(jest|mocha|vitest|tape|ava|\.bin\/[\w-]+)(\/|$)/;

export const commands: Commands = {
  plain: [
    /^(eslint|prettier|tsc|vue-tsc|tsgo|tsd|biome|oxlint|standard|xo|stylelint|markdownlint\S*|knip|depcruise|svelte-check|flow|dprint|cspell|publint)( |$)/,
    /^(node (--check|-c)|deno (lint|fmt|check))( |$)/,
    /^(esbuild|webpack|rollup|tsup|babel|(vite|next|ng|astro) (build|lint))( |$)/,
  ],
  wrappers:
    /^(cross-env|cross-env-shell|dotenv|env-cmd|npx|pnpx|bunx|c8|nyc|corepack|(npm|pnpm|yarn) (exec|dlx|x))$/,
  wrapperValues:
    /^(-r|--reporter|-x|--exclude|--include|--lines|--branches|--functions|--statements|--package|--require|--src|--reports?-dir)$/,
  unwrap(program, words) {
    const at = program === 'node' ? words.findIndex((word) => installedRunner.test(word)) : -1;
    return at > 0
      ? [programName(installedRunner.exec(words[at] ?? '')?.[1] ?? ''), ...words.slice(at + 1)]
      : null;
  },
  interpreters: /^(node|tsx|ts-node|bun|deno)$/,
  testWords: ['cypress', 'playwright', 'jasmine', 'karma'],
  launchers: /(^|\/)node_modules\//,
  follow: followScripts,
};
