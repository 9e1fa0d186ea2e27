const adapters = 'agents|seats|workspace|checks|journal';
const hosts = 'extension|cli|mcp|eval|api';
/** `reporting` is what all reporters share. */
const toolchain = '^src/toolchains/(?!reporting/)[^/]+/';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('core-stands-alone', { path: '^src/core/' }, { path: '^src/', pathNot: '^src/core/' }),
    forbid(
      'pure-code-has-no-io',
      { path: '^src/(core|views)/' },
      { dependencyTypes: ['core'], pathNot: 'crypto|path|util' },
    ),
    forbid(
      'system-knows-only-core',
      { path: '^src/system/' },
      { path: '^src/', pathNot: '^src/(core|system)/' },
    ),
    forbid('views-know-only-core', { path: '^src/views/' }, { path: '^src/', pathNot: '^src/(core|views)/' }),
    forbid('ports-know-only-core', { path: '^src/ports/' }, { path: '^src/', pathNot: '^src/(core|ports)/' }),
    forbid(
      'toolchains-know-no-adapter',
      { path: '^src/toolchains/' },
      { path: '^src/', pathNot: '^src/(core|ports|system|toolchains)/' },
    ),
    forbid(
      'toolchains-stay-apart',
      { path: '^src/toolchains/([^/]+)/' },
      { path: toolchain, pathNot: '^src/toolchains/$1/' },
    ),
    forbid(
      'only-the-index-names-a-toolchain',
      { pathNot: '^src/toolchains/([^/]+/|index\\.ts)' },
      { path: toolchain },
    ),
    forbid('only-toolchains-parse', { pathNot: '^src/toolchains/' }, { path: 'tree-sitter' }),
    forbid(
      'reporters-stand-alone',
      { path: '^src/toolchains/([^/]+/reporters|reporting)/' },
      { path: '^(src|node_modules)/', pathNot: '^src/toolchains/([^/]+/reporters|reporting)/' },
    ),
    forbid(
      'adapters-stay-apart',
      { path: `^src/(${adapters})/` },
      { path: '^src/', pathNot: ['^src/$1/', '^src/(core|ports|system|toolchains)/'] },
    ),
    forbid(
      'engine-uses-ports',
      { path: '^src/engine/' },
      { path: '^src/', pathNot: '^src/(core|ports|engine|agents)/' },
    ),
    forbid('runtime-knows-no-host', { path: '^src/runtime/' }, { path: `^src/(${hosts})/` }),
    forbid(
      'hosts-use-the-runtime',
      { path: `^src/(${hosts})/` },
      { path: `^src/(${adapters}|engine|toolchains)/` },
    ),
    forbid(
      'only-the-extension-imports-vscode',
      { pathNot: '^src/extension/' },
      { path: '^vscode$|@types/vscode' },
    ),
    forbid(
      'only-seats-import-sdks',
      { pathNot: '^src/seats/' },
      { path: 'node_modules/(openai|@anthropic-ai)/' },
    ),
    forbid('webview-imports-only-views', { path: '^webview/' }, { path: '^src/', pathNot: '^src/views/' }),
    forbid(
      'webview-imports-only-types',
      { path: '^webview/' },
      { path: '^src/', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default', 'types'],
    },
  },
};
