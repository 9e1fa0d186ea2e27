import type { Toolchain } from '../toolchain';
import { syntax } from './syntax';

export const go: Toolchain = {
  files: { source: ['go'], builds: [{ from: /\.proto$/, to: /\.pb\.go$/ }] },
  syntax,
};
