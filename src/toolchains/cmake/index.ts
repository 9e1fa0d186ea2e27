// C and C++ projects that CMake builds, and whose tests ctest runs.
import { posix } from 'node:path';
import { named } from '../file-kinds';
import type { TreeProject } from '../project';
import type { Site } from '../site';
import type { Detected, Toolchain } from '../toolchain';
import { attach } from './ctest';
import { listsDivider } from './divider';
import { hints } from './hints';
import { commandsIn, type Command } from './lists';
import { syntax } from './syntax';

const lists = 'CMakeLists.txt';
/** A folder of Panda's own, so that the options and the generator of the user's build stay as they are. */
const build = '.panda-cmake';

function commandsOrNone(text: string): Command[] {
  try {
    return commandsIn(text);
  } catch {
    return [];
  }
}

function enablesTests(text: string): boolean {
  return commandsOrNone(text).some(
    ({ name, args }) => name === 'enable_testing' || (name === 'include' && args[0] === 'CTest'),
  );
}

/** `xmltest.cpp` is a test and `latest.cpp` is not, which only the list that builds them can tell. */
async function kindOf(path: string, project: TreeProject): Promise<'test' | null> {
  if (!/tests?\.(c|cc|cpp|cxx)$/.test(path)) return null;
  const text = (await project.read(posix.join(posix.dirname(path), lists))) ?? '';
  const commands = commandsOrNone(text);
  const { base, name } = posix.parse(path);
  const has = (command: string, word: string): boolean =>
    commands.some((each) => each.name === command && each.args.includes(name) && each.args.includes(word));
  return has('add_executable', base) && has('add_test', name) && !has('install', name) ? 'test' : null;
}

async function detect(site: Site): Promise<Detected> {
  // Beside another manifest, CMake builds that package's extension.
  if (site.hasOtherManifest || !enablesTests(await site.read(lists))) return {};
  return {
    build_commands: [
      `cmake -E make_directory ${build} && cmake -E echo "*" > ${build}/.gitignore && cmake -S . -B ${build}`,
      `cmake --build ${build} --config Debug --parallel 4`,
    ],
    commands: [`ctest --test-dir ${build} -C Debug --output-on-failure`],
  };
}

export const cmake: Toolchain = {
  files: {
    source: ['c', 'cc', 'cpp', 'cxx', 'h', 'hpp'],
    manifests: [lists],
    settings: named(String.raw`CTest(Config|Custom)\.cmake(\.in)?`),
    mixed: named(String.raw`CMakeLists\.txt`),
    likelyTests: named(String.raw`(tests?|test_[^/]*|[^/]*_(unit)?tests?|[^/]*[a-z]Tests?)\.(c|cc|cpp|cxx)`),
    holdsTests: (path) => !/\.h(pp)?$/.test(path),
    newTests: (extension) => ({ beside: [`*_test${extension}`], folders: ['test', 'tests'] }),
    caches: /^\.panda-cmake$/,
    generated: (folder, has) => (has(folder, 'CMakeCache.txt') && !has(folder, lists) ? 'cache' : null),
  },
  detect,
  commands: { plain: [/^cmake( |$)(?!.*\btest\b)/] },
  runners: [{ name: 'ctest', command: /^ctest( |$)(?!.*(-N|--show-only))/ }],
  attach,
  output: { foundNothing: /No tests were found/ },
  syntax,
  hints,
  setUp: { dividerFor: (path) => (posix.basename(path) === lists ? listsDivider : null), kindOf },
};
