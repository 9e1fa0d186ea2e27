#!/bin/sh
# Installs what `npm run test:runners` needs into a cache folder outside the checkout.
# Node, Python, Go, Rust, Java, Maven, make, CMake and bubblewrap themselves must be on the PATH already.
set -eu
tools="${PANDA_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/panda-test-tools}"

for program in node npm python3 go cargo java mvn make cmake bwrap; do
  command -v "$program" >/dev/null || { echo "test:runners needs $program on the PATH." >&2; exit 1; }
done

# Runs a step in a folder of its own, unless it has already succeeded with these arguments.
once() {
  folder="$tools/$1"
  shift
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$*" ] && return
  mkdir -p "$folder"
  (cd "$folder" && "$@")
  echo "$*" >"$folder/.installed"
}

npm_packages() {
  echo '{ "private": true }' >package.json
  npm install --no-audit --no-fund --loglevel=error "$@"
}

python_packages() {
  python3 -m venv .
  bin/python -m pip install --quiet --disable-pip-version-check "$@"
}

# Runs one test, so that the local repository holds every plugin and the tests can work offline.
maven_repository() {
  mkdir -p warm/src/test/java
  cp "$here/pom.xml" warm/pom.xml
  echo 'class WarmTest { @org.junit.jupiter.api.Test void runs() {} }' >warm/src/test/java/WarmTest.java
  mvn --batch-mode --quiet --file warm/pom.xml -Dmaven.repo.local="$PWD/repository" test
  # These name the mirror that each file came from, and Maven would refuse the files under other settings.
  find repository -name _remote.repositories -delete
}

here="$(cd "$(dirname "$0")/../runners" && pwd)"
once js npm_packages jest@30 mocha@11 tape@5 vitest@3 vite@7 pnpm@10 yarn@1 c8@10 nyc@17 cross-env@7 tsx@4
once ava npm_packages ava@6
once ava5 npm_packages ava@5
once playwright npm_packages @playwright/test@1
once node22 npm_packages node@22
once python python_packages pytest pytest-xdist pytest-rerunfailures setuptools wheel
once ruff python_packages 'ruff==0.14.*'
once maven maven_repository "$(cksum <"$here/pom.xml")"
