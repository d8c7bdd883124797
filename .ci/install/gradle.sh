#!/usr/bin/env bash
# Gradle runs on the JDK, and takes JUnit from the repository, that maven.sh installs.
set -euo pipefail
dir=$PWD/.counterparts/gradle
[ -x "$dir/bin/gradle" ] || micromamba create -q -y --no-deps -p "$dir" -c conda-forge 'gradle=9.3.1'
