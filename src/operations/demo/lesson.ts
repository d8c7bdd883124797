import { broken } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import type { LessonPage } from "../../stages/lessons/views.ts";
import type { Git } from "../../system/git/git.ts";
import type { Session } from "../session.ts";
import { perform } from "./perform.ts";

export const MAINTENANCE: Actor = { id: "maintenance", roles: ["maintenance"] };

/** The maintenance role proposes a lesson from the refused attempt, and the maintainer applies and proves it. */
export async function learn(maintenance: Session, maintainer: Session, git: Git): Promise<LessonPage> {
  await perform(maintenance, "lesson review", {});
  const [refusal] = await perform(maintenance, "lesson findings", { pattern: "refused_proof:not_red" });
  if (!refusal) throw broken("demo_failed", "The review did not find the refused attempt.", "Report this as a bug.");
  const { lesson_id } = await perform(maintenance, "lesson add", {
    finding: refusal.finding_id,
    id: "read-it-back",
    rule: "Read a saved setting back in a new process",
    scope: ["src/settings.js"],
    reason: "A test that reads a setting from memory passes even when a restart loses it",
    owner: (await maintainer.actor()).id,
    check: "node --test test/restart.test.js",
  });
  const { files } = await perform(maintainer, "lesson apply", { ids: [lesson_id] });
  await git.run(["add", "--", ...files]);
  await git.run(["commit", "--quiet", "--message=Add a lesson on saved settings"]);
  await perform(maintainer, "lesson prove", { lesson_id });
  return perform(maintainer, "lesson show", { lesson_id });
}
