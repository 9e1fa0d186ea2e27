// One line for each toolchain, by name. Where two claim a file or a command, the earlier one has it.
export { bun } from './bun';
export { cmake } from './cmake';
export { csharp } from './csharp';
export { deno } from './deno';
export { go } from './go';
export { javascript } from './javascript';
export { jvm } from './jvm';
export { make } from './make';
export { others } from './others';
export { php } from './php';
export { python } from './python';
export { ruby } from './ruby';
export { rust } from './rust';
