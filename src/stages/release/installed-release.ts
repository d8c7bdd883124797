import { Pause } from "../../core/errors.ts";
import { type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { laterBy } from "../../core/time/period.ts";
import { INSTALL_CHECK } from "../../verify/artefact.ts";

const RETRY_MS = 15 * 60 * 1000;
const MISSING_FILE = /Cannot find (module|package)|No module named|No such file|ENOENT|: (command )?not found/i;

/** A tag comes before its package does, so a failed install says nothing about the fix. */
export function pauseIfUnpublished({ checks }: Judgement, tag: string, now: string): Pause | undefined {
  const install = checks.find(({ name, result }) => name === INSTALL_CHECK && result !== "pass");
  if (!install) return undefined;
  return new Pause(
    "not_published",
    `${tag} could not be installed: release.install ${install.reason}. ${oneLine(lastLines(install.log, 3), 300)}`.trim(),
    "If it is published already, mend release.install in hearsay.yaml.",
    laterBy(now, RETRY_MS),
  );
}

/** With `release.install`, the source is removed. A test that then misses a file is blocked, not failed. */
export function excuseMissingFiles(judgement: Judgement): Judgement {
  const { reasons, checks, plan } = judgement;
  const failedCases = plan?.cases.filter(({ verdict }) => verdict === "fail") ?? [];
  const failedChecks = checks.filter(({ result }) => result === "fail");
  const output = [...reasons.map(({ message }) => message), ...[...failedChecks, ...failedCases].map(({ log }) => log)];
  if (!output.some((text) => MISSING_FILE.test(text))) return judgement;
  const excused = reasons.map(
    (reason): Reason =>
      reason.verdict === "fail"
        ? {
            code: "artefact_out_of_reach",
            verdict: "blocked",
            message: `A file was missing, so this failure shows nothing. Have release.install put the release where the tests look for it.\n${reason.message}`,
          }
        : reason,
  );
  return { ...judgement, reasons: excused, verdict: verdictOf(excused) };
}
