import type { Tracker } from "../../../core/ports/tracker.ts";
import type { Actor } from "../../../core/roles.ts";
import { findWriter } from "../../../domain/outward/tracker.ts";
import type { Project } from "../../../domain/project.ts";

/** With more authors than this, the list of those who may write takes fewer requests than asking about each. */
const MOST_ASKED_SINGLY = 4;

/** Says who of `authors` may write, asking the forge about each at most once. A lookup that fails throws. */
export function writerFinder(
  project: Project,
  tracker: Tracker,
  authors: readonly string[],
): (login: string) => Promise<Actor | undefined> {
  const isCrowd = new Set(authors).size > MOST_ASKED_SINGLY;
  const asked = new Map<string, Promise<Actor | undefined>>();
  let candidates: Promise<string[] | undefined> | undefined;

  async function ask(login: string): Promise<Actor | undefined> {
    if (isCrowd) candidates ??= tracker.listPossibleWriters();
    const isRuledOut = (await candidates)?.every((each) => each.toLowerCase() !== login.toLowerCase());
    return isRuledOut ? undefined : findWriter(project, tracker, login);
  }

  return (login) => {
    const answer = asked.get(login) ?? ask(login);
    asked.set(login, answer);
    return answer;
  };
}
