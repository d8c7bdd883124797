import type { DestinationConfig } from "../../core/config/notices.ts";
import type { NoticeItem, NoticeSection } from "../../core/records/notice.ts";
import { count } from "../../core/text.ts";
import { dateIn } from "../../core/time/calendar.ts";
import { DAY_MS, earlierBy, WEEK_MS } from "../../core/time/period.ts";
import { hasComeSince } from "../../core/time/schedule.ts";
import type { Project } from "../../domain/project.ts";
import type { VisibleProblem } from "../../stages/inbox/audience.ts";
import { compileDigest } from "../../stages/inbox/digest.ts";
import { describeFix, describeRise } from "../../stages/inbox/digest-markdown.ts";
import { clearedStore } from "../../store/clearance/index.ts";
import type { Tables } from "../../store/schema.ts";
import { placeToRead } from "./links.ts";
import type { Content } from "./wording.ts";

type State = Tables["notice_destinations"];

/** The first digest goes at the first scheduled time after the destination was added. */
export function isDigestDue({ config, store }: Project, destination: DestinationConfig, state: State): boolean {
  const { digest, digest_at: at, digest_day } = destination;
  const schedule = { timeZone: config.project.timezone, at, day: digest === "weekly" ? digest_day : undefined };
  return digest !== "off" && hasComeSince(schedule, state.digested_at ?? state.started_at, store.now());
}

/** The digest of all that has happened since the last one. Undefined if the destination would read nothing in it. */
export async function wordDigest(
  whole: Project,
  { clearance, digest: every }: DestinationConfig,
  last: string | null | undefined,
): Promise<Content | undefined> {
  const project = { ...whole, store: await clearedStore(whole.store, clearance) };
  const since = last ?? earlierBy(project.store.now(), every === "daily" ? DAY_MS : WEEK_MS);
  const digest = await compileDigest(project, since, clearance);

  async function section<Problem extends VisibleProblem>(
    kind: string,
    heading: string,
    problems: Problem[],
    describe = (problem: Problem): string => problem.why,
  ): Promise<NoticeSection> {
    const items: NoticeItem[] = [];
    for (const problem of problems) {
      const { cluster_id: subject, title } = problem;
      items.push({ subject, title, why: describe(problem), url: await placeToRead(project, subject), command: null });
    }
    return { kind, heading, count: items.length, items };
  }

  const gaps = digest.coverage_gaps.map(({ source, gap, detail }) => {
    return { subject: source, title: null, why: detail ? `${gap}: ${detail}` : gap, url: null, command: null };
  });
  const sections = [
    await section("top", "Top problems", digest.top),
    { ...(await section("new", "New", digest.new.problems)), count: digest.new.total },
    await section("rising", "Rising", digest.rising, describeRise),
    await section("fixed", "Fixed and told", digest.fixed, (problem) => describeFix(problem, String)),
    await section("returned", "Escalated, or back for review", digest.waiting.problems),
    { kind: "coverage_gaps", heading: "Coverage gaps", count: gaps.length, items: gaps },
  ].filter(({ items }) => items.length > 0);
  if (sections.length === 0) return undefined;
  const [from, to] = [since, digest.until].map((instant) => dateIn(project.config.project.timezone, new Date(instant)));
  const note = `${count(digest.waiting.total, "problem waits", "problems wait")} for a decision.`;
  return { summary: `feedback digest, ${from} to ${to}`, urgent: false, sections, note };
}
