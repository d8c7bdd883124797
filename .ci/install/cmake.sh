#!/usr/bin/env bash
# CMake, a compiler and GoogleTest, in the versions that Debian's release pins.
set -euo pipefail
command -v ctest >/dev/null && command -v g++ >/dev/null && command -v make >/dev/null && [ -d /usr/include/gtest ] ||
  { apt-get update -qq && apt-get install -y -qq cmake g++ make libgtest-dev; }
mkdir -p .counterparts/cmake/bin
ln -sf "$(command -v cmake)" "$(command -v ctest)" .counterparts/cmake/bin
