import { go } from './go';
import { javascript } from './javascript';
import { jvm } from './jvm';
import { make } from './make';
import { others } from './others';
import { python } from './python';
import { rust } from './rust';
import type { Toolchain } from './toolchain';

/** Where two claim a file or a command, the earlier one has it. */
export const toolchains: readonly Toolchain[] = [javascript, python, go, rust, jvm, make, others];
