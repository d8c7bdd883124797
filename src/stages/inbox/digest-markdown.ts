import { defuse } from "../../adapters/markup/defuse.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { count, oneLine } from "../../core/text.ts";
import type { VisibleProblem } from "./audience.ts";
import type { CoverageGap, FixedProblem, RisingProblem, Section } from "./digest-sections.ts";

export interface Digest {
  since: string;
  until: string;
  audience: Visibility;
  top: VisibleProblem[];
  new: Section;
  rising: RisingProblem[];
  fixed: FixedProblem[];
  waiting: Section;
  coverage_gaps: CoverageGap[];
}

const SCOPE: Record<Visibility, string> = {
  public: "It draws on public reports only.",
  internal: "Internal: it draws on public and internal reports.",
  private: "Private: it draws on every report, security reports among them.",
};
const LONGEST_QUOTE = 300;

export function digestAsMarkdown(digest: Digest): string {
  const { since, until, audience, top, rising, fixed, waiting, coverage_gaps } = digest;
  const unlisted = digest.new.total - digest.new.problems.length;
  const blocks = [
    `# Feedback digest, ${since.slice(0, 10)} to ${until.slice(0, 10)}`,
    SCOPE[audience],
    section(
      "Top problems",
      top.map((problem, index) => `${index + 1}. ${named(problem)}: ${problem.why}`),
    ),
    section("New", [
      ...digest.new.problems.map((problem) => `- ${named(problem)}: ${problem.why}`),
      ...(unlisted > 0 ? [`- and ${count(unlisted, "other")}`] : []),
    ]),
    section(
      "Rising",
      rising.map((problem) => `- ${named(problem)}: ${describeRise(problem)}`),
    ),
    section(
      "Fixed and told",
      fixed.map((problem) => `- ${named(problem)}: ${describeFix(problem, quoted)}`),
    ),
    section("Waiting for a decision", waitingLines(waiting)),
    section("Coverage gaps", coverage_gaps.map(gapLine)),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(heading: string, lines: string[]): string {
  return `## ${heading}\n\n${lines.join("\n") || "None."}`;
}

export function describeRise({ people_now, people_before }: RisingProblem): string {
  return `${count(people_now, "person", "people")}, up from ${people_before} in the period before`;
}

export function describeFix({ verified, release, told }: FixedProblem, quote: (tag: string) => string): string {
  const fix = verified ? `verified in ${quote(release)}` : `released in ${quote(release)}, not verified`;
  return `${fix}; ${told > 0 ? count(told, "reply", "replies") : "no reply"} sent`;
}

export function describeState({ status }: VisibleProblem): string {
  return status === "triaged" ? "back for review" : status.replace("_", " ");
}

function waitingLines({ total, problems }: Section): string[] {
  if (total === 0) return [];
  if (problems.length === 0) return [`${count(total, "problem")}, led by the top problems above.`];
  return [
    `${count(total, "problem")}. These were escalated, or have come back:\n`,
    ...problems.map((problem) => `- ${named(problem)}: ${describeState(problem)}; ${problem.why}`),
  ];
}

function gapLine({ source, gap, detail }: CoverageGap): string {
  return `- The source ${quoted(source)} ${gap}${detail ? `: ${quoted(detail)}` : "."}`;
}

/** An imported record brings its own cluster id, so that is someone else's text too. */
function named({ title, cluster_id }: VisibleProblem): string {
  return `${quoted(title || "(no text)")} (${/^c-[a-z\d]+$/.test(cluster_id) ? cluster_id : quoted(cluster_id)})`;
}

/** A code span that nothing in `text` can close. It is defused too, for a chat that reads mentions inside one. */
function quoted(text: string): string {
  const line = oneLine(text, LONGEST_QUOTE);
  return `\`${defuse(line.replaceAll("`", "'"))}\``;
}
