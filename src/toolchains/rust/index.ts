import type { Toolchain } from '../toolchain';
import { inlineTests } from './inline-tests';
import { syntax } from './syntax';

export const rust: Toolchain = { files: { source: ['rs'] }, syntax, inlineTests };
