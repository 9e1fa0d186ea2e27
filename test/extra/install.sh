#!/bin/sh
# Installs what `npm run test:extra` needs beyond test/runners/install.sh, into the same cache folder.
# micromamba, Ruby and PHPUnit must be on the PATH already. On Debian, the last two are:
#   apt-get install ruby rake bundler ruby-rspec ruby-minitest ruby-simplecov phpunit composer
set -eu
for program in micromamba ruby rake bundle rspec php phpunit composer; do
  command -v "$program" >/dev/null || { echo "test:extra needs $program on the PATH." >&2; exit 1; }
done

. "$(dirname "$0")/../runners/install.sh"

# Each has a folder of its own, since Panda clones a project's packages.
once bun npm_packages bun@1
once vitest-coverage npm_packages vitest@3 vite@7 @vitest/coverage-v8@3
once coverage python_packages pytest pytest-cov
once linters python_packages pytest mypy ruff flake8
for program in deno cargo-nextest gradle golangci-lint; do
  [ -x "$tools/$program/bin/$program" ] || micromamba create -y -q -p "$tools/$program" -c conda-forge "$program"
done
once python-managers python_packages uv poetry pdm pipenv hatch tox nox django
[ -d "$tools/wheels" ] || "$tools/coverage/bin/python" -m pip download -q -d "$tools/wheels" setuptools
once yarn-berry npm_packages @yarnpkg/cli-dist@4
once task-runners npm_packages turbo@2 nx@21
# Only the packages are wanted, so that a test can make its environment offline.
[ -d "$tools/conda-packages" ] ||
  CONDA_PKGS_DIRS="$tools/conda-packages" micromamba create -y -q -p "$tools/conda" -c conda-forge python
