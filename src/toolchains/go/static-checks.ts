import type { StaticChecks } from '../toolchain';

export const staticChecks: StaticChecks = {
  declared: ({ files }) =>
    Promise.resolve(
      files.includes('go.mod') && files.some((file) => /^\.golangci\.(ya?ml|toml|json)$/.test(file))
        ? // Its limits on repeats would hide a new complaint among old ones.
          [
            {
              command: 'golangci-lint run --max-issues-per-linter 0 --max-same-issues 0',
              unless: 'golangci-lint',
            },
          ]
        : [],
    ),
  writers: [/^(gofmt|goimports|gofumpt)( .*)? -w( |$)/, /^go (fmt|fix|generate|get|mod tidy)( |$)/],
};
