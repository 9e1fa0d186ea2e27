import * as index from './index';
import type { Toolchain } from './toolchain';

export const toolchains: readonly Toolchain[] = Object.values(index);
