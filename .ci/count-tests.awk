# Adds up the counts in the output of .ci/run, and names the tests that were not run.

# From test/support/not-run-reporter.ts.
/^not run/ { print }
/^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$/ { passed += $1; failed += $3; skipped += $5 }

# From `node --test`, which ends with lines such as "# pass 4", and which exits with 0 after a skip.
/^(#|ℹ) pass [0-9]+$/ { passed += $3 }
/^(#|ℹ) (fail|cancelled) [0-9]+$/ { failed += $3 }
/^(#|ℹ) (skipped|todo) [0-9]+$/ { skipped += $3; skippedByNode += $3 }

END {
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
  exit (failed + skippedByNode > 0)
}
