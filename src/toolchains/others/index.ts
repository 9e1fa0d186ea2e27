// Languages that Panda knows by their files alone. Their tests report through TAP or JUnit XML.
import type { Toolchain } from '../toolchain';

const compiled = /\.([ch]|[ch]pp|cc|cxx|m|pyx|rs|go|zig|cs|swift)$/;

export const others: Toolchain = {
  files: {
    source: 'c cc cpp cxx h hpp cs swift rb php ex exs dart lua pl sh bash bats t ps1 sql html'.split(' '),
    builds: [
      { from: compiled, to: /\.(so(\.\d+)*|dylib|dll|pyd|node|wasm|a|o|exe)$|(^|\/)(bin|build|out)\/[^.]+$/ },
      {
        from: /\.(proto|graphql|prisma|thrift|avsc|peg(js|gy)|g4|[yl])$|(schema|openapi)[^/]*\.\w+$/,
        to: /(^|[/._-])_*gen(erated)?[/._-]/,
      },
    ],
  },
  dependencies: {
    declaredIn: (path) =>
      /(^|\/)(Gemfile(\.lock)?|composer\.lock|mix\.lock|pubspec\.lock)$/.test(path)
        ? (text) => [['', text]]
        : null,
    installer: /^((bundle|composer) install|mix deps\.get|dart pub get)( |$)/,
  },
};
