#!/usr/bin/env bash
# Fills an offline repository with all that the tests' pom.xml needs, by running one test under it.
set -euo pipefail
command -v mvn >/dev/null && command -v javac >/dev/null ||
  { apt-get update -qq && apt-get install -y -qq maven default-jdk-headless; }
dir=$PWD/.counterparts/maven
cmp -s test/runners/maven/pom.xml "$dir/pom.xml" && exit
mkdir -p "$dir/seed/src/test/java"
cp test/runners/maven/pom.xml "$dir/seed"
echo 'class SeedTest { @org.junit.jupiter.api.Test void runs() {} }' >"$dir/seed/src/test/java/SeedTest.java"
mvn -B -q -f "$dir/seed" -Dmaven.repo.local="$dir/repository" test
cp "$dir/seed/pom.xml" "$dir"
