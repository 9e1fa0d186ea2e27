// One line for each toolchain, by name. Where two claim a file or a command, the earlier one has it.
export { cmake } from './cmake';
export { go } from './go';
export { javascript } from './javascript';
export { jvm } from './jvm';
export { make } from './make';
export { others } from './others';
export { python } from './python';
export { rust } from './rust';
