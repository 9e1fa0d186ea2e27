// Languages that Panda knows by their files alone. Their tests report through TAP or JUnit XML.
import { named } from '../file-kinds';
import type { Toolchain } from '../toolchain';

const compiled = /\.([ch]|[ch]pp|cc|cxx|m|pyx|rs|go|zig|cs|swift)$/;

export const others: Toolchain = {
  files: {
    source: 'cs swift rb php ex exs dart lua pl sh bash bats t ps1 sql html'.split(' '),
    locks: [
      'Gemfile.lock',
      'composer.lock',
      'packages.lock.json',
      'pubspec.lock',
      'Podfile.lock',
      'Package.resolved',
      'mix.lock',
      'flake.lock',
    ],
    settings: named(String.raw`phpunit\.xml(\.dist)?|\.rspec`),
    tests: /\.bats$/,
    likelyTests: named(
      String.raw`[^/]*_(test|spec)\.(rb|exs|dart|sh)|[^/]*[a-z]Tests?\.(php|cs|swift)|[^/]*\.t`,
    ),
    testWords: /\.(bats|t)$/,
    holdsTests: (path) => !/\.(sql|html)$/.test(path),
    newTests: (extension) =>
      extension === '.rb'
        ? { beside: [], folders: ['test', 'spec'] }
        : { beside: [`*{_test,Test,Tests}${extension}`], folders: ['test', 'tests'] },
    installedIfIgnored: ['.bundle', 'Pods', 'vendor/autoload.php', 'vendor/bundle'],
    builds: [
      { from: compiled, to: /\.(so(\.\d+)*|dylib|dll|pyd|node|wasm|a|o|exe)$|(^|\/)(bin|build|out)\/[^.]+$/ },
      {
        from: /\.(proto|graphql|prisma|thrift|avsc|peg(js|gy)|g4|[yl])$|(schema|openapi)[^/]*\.\w+$/,
        to: /(^|[/._-])_*gen(erated)?[/._-]/,
      },
    ],
  },
  commands: {
    plain: [
      /^(shellcheck|actionlint|yamllint|clang-format|clang-tidy|rubocop|ruby (--check|-c)|dotnet (build|lint))( |$)/,
    ],
    wrappers: /^bundle exec$/,
    interpreters: /^(ruby|perl|php)$/,
    testWords: ['rspecs?', 'bats', 'prove', 'phpunit'],
  },
  variables: { searchPaths: ['RUBYLIB', 'PERL5LIB'] },
  dependencies: {
    declaredIn: (path) =>
      /(^|\/)(Gemfile(\.lock)?|composer\.lock|mix\.lock|pubspec\.lock)$/.test(path)
        ? (text) => [['', text]]
        : null,
    installer: /^((bundle|composer) install|mix deps\.get|dart pub get)( |$)/,
  },
};
