import type { Toolchain } from '../toolchain';
import { dependencies } from './dependencies';
import { inSourceTests } from './in-source-tests';
import { syntax } from './syntax';

export const javascript: Toolchain = {
  files: {
    source: ['js', 'jsx', 'cjs', 'mjs', 'ts', 'tsx', 'cts', 'mts', 'vue', 'svelte'],
    builds: [
      {
        from: /\.([cm]?[jt]sx?|vue|svelte)$/,
        to: /((^|\/)(dist|build|out)\/.*|[./-](min|bundle|umd)|^bundle)\.[cm]?js$/,
      },
    ],
  },
  syntax,
  inlineTests: inSourceTests,
  dependencies,
};
