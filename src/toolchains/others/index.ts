// Languages that Panda knows by their files alone. Their tests report through TAP or JUnit XML.
import { named } from '../file-kinds';
import type { Toolchain } from '../toolchain';

const compiled = /\.([ch]|[ch]pp|cc|cxx|m|pyx|rs|go|zig|cs|swift)$/;

export const others: Toolchain = {
  files: {
    source: 'swift ex exs dart lua pl sh bash bats t ps1 sql html'.split(' '),
    locks: ['pubspec.lock', 'Podfile.lock', 'Package.resolved', 'mix.lock', 'flake.lock'],
    tests: /\.bats$/,
    likelyTests: named(String.raw`[^/]*_(test|spec)\.(exs|dart|sh)|[^/]*[a-z]Tests?\.swift|[^/]*\.t`),
    testWords: /\.(bats|t)$/,
    holdsTests: (path) => !/\.(sql|html)$/.test(path),
    newTests: (extension) => ({ beside: [`*{_test,Test,Tests}${extension}`], folders: ['test', 'tests'] }),
    installedIfIgnored: ['Pods'],
    builds: [
      { from: compiled, to: /\.(so(\.\d+)*|dylib|dll|pyd|node|wasm|a|o|exe)$|(^|\/)(bin|build|out)\/[^.]+$/ },
      {
        from: /\.(proto|graphql|prisma|thrift|avsc|peg(js|gy)|g4|[yl])$|(schema|openapi)[^/]*\.\w+$/,
        to: /(^|[/._-])_*gen(erated)?[/._-]/,
      },
    ],
  },
  commands: {
    plain: [/^(shellcheck|actionlint|yamllint|clang-format|clang-tidy)( |$)/],
    interpreters: /^perl$/,
    testWords: ['bats', 'prove'],
  },
  variables: { searchPaths: ['PERL5LIB'] },
  dependencies: {
    declaredIn: (path) => (/(^|\/)(mix\.lock|pubspec\.lock)$/.test(path) ? (text) => [['', text]] : null),
    installer: /^(mix deps\.get|dart pub get)( |$)/,
  },
};
