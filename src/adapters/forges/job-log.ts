import { inert } from "../../core/control-characters.ts";
import { codeOf } from "../../core/errors.ts";
import type { Finding } from "../../core/records/task.ts";
import { request } from "../../system/http.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import { isAbsent, type RepositoryApi, requireSuccess } from "./repository-api.ts";

const MOST_LINES = 120;
const MOST_CHARACTERS = 8000;
const LINE_LENGTH = 500;
/** More is redacted than is kept, so that no cut hides what kind of secret a line belongs to. */
const REDACTED_CHARACTERS = 60_000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const ERROR_LINE = /^(?:##\[error\]|::error)|❌ +Failure/;
const CLEAN_UP = /^(?:Post job cleanup\.|Cleaning up orphan processes)/;

/** The end of an Actions job's log, by its id or its address. There is none if it has expired, or the token may not read it. */
export async function readJobLog(api: RepositoryApi, job: number | URL): Promise<Finding[]> {
  const home = new URL(api.service.base);
  // GitHub redirects to its storage, which `request` gives no token.
  const service = { ...api.service, allowsOrigin: ({ protocol }: URL) => ["https:", home.protocol].includes(protocol) };
  const unread = [{ message: "Its log could not be read." }];
  try {
    const answer = await request(
      service,
      job instanceof URL ? job.href : `/repos/${api.repo}/actions/jobs/${job}/logs`,
    );
    const isSignInPage = answer.status === 200 && answer.headers.get("content-type")?.includes("html");
    if (isAbsent(answer) || isSignInPage || (answer.status >= 300 && answer.url.origin !== home.origin)) return unread;
    return [{ message: `The end of its log:\n${await tailOfLog(requireSuccess(answer).text)}` }];
  } catch (error) {
    // A firewall that lets only the API through must not hold up the review for ever.
    if (["page_too_large", "other_origin", "not_connected"].includes(codeOf(error) ?? "")) return unread;
    throw error;
  }
}

/** What led up to the last error, without timestamps, terminal codes, secrets or the runner's clean-up. */
export async function tailOfLog(log: string): Promise<string> {
  const lines = log.split(/\r?\n/).map((line) => line.replace(TIMESTAMP, ""));
  const end =
    lines.findLastIndex((line) => ERROR_LINE.test(line)) + 1 || lines.findIndex((line) => CLEAN_UP.test(line));
  const before = (end > 0 ? lines.slice(0, end) : lines).join("\n").slice(-REDACTED_CHARACTERS);
  // A progress bar redraws its line after a carriage return.
  const shown = inert(await redactSecrets(before.replaceAll("\r", "\n")))
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(-MOST_LINES)
    .map((line) => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line));
  return shown.join("\n").slice(-MOST_CHARACTERS);
}
