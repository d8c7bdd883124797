import { UNKNOWN } from "../../core/records/common.ts";
import { type Signal, Visibility } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import type { ClusterFacts } from "../../store/clusters.ts";
import { parseText } from "../reports/parse-text.ts";
import { findProblemLine, PROBLEM_LENGTH } from "../reports/problem-line.ts";
import { splitSentences } from "../reports/sentences.ts";
import { findSubjectWords } from "../reports/subject-words.ts";
import { statesProblem } from "../reports/threads.ts";
import { computeRank } from "./rank.ts";
import { collectRankInputs, reportsOrAll, sampleSignals } from "./rank-inputs.ts";

const LEAST_CROWD = 3;
/** This many of its author's messages on each side of a statement are read with it. */
const NEIGHBOURS = 3;
/** Added to a line's length, so that one common word alone does not win. */
const PADDING_WORDS = 4;

export type Facts = Omit<ClusterFacts, "audience">;

/** Derives a problem's title, counts and rank from its signals, which come oldest first. There must be at least one. */
export function deriveFacts(signals: Signal[]): Facts {
  const basis = reportsOrAll(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const sample = sampleSignals(basis);
  const inputs = collectRankInputs(signals, sample);
  return {
    title: chooseTitle(signals, sample),
    kind: inputs.kind,
    critical: inputs.critical,
    reports: inputs.reports.length,
    people: inputs.reportTimes.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: computeRank(inputs, last),
  };
}

/**
 * The first title that someone wrote, or else the sentence that states the problem: the first report's or, from three
 * on, the most typical. A report for a narrower audience names the problem only if no other can.
 */
function chooseTitle(signals: Signal[], sample: Signal[]): string {
  const leads = signals.filter((signal) => statesProblem(signal) && signal.relevance !== "irrelevant");
  const audience = Visibility.options.find((widest) => leads.some(({ visibility }) => visibility === widest));
  const shown = leads.filter(({ visibility }) => visibility === audience);
  const titled = shown.find(({ title }) => title.trim());
  if (titled) return oneLine(titled.title, PROBLEM_LENGTH);
  if (shown.length < LEAST_CROWD) return describeLead(shown[0] ?? (sample[0] as Signal), signals);
  const sentencesOf = (lead: Signal): string[] => (lead.chat_part ? [] : splitSentences(parseText(lead)));
  const line = typicalLine(sampleSignals(shown).map((lead) => [describeLead(lead, signals), ...sentencesOf(lead)]));
  return oneLine(line, PROBLEM_LENGTH);
}

/** In chat, what its author wrote just before and after may say it better. */
function describeLead(lead: Signal, signals: Signal[]): string {
  const { signal_id, author, visibility, chat_part } = lead;
  if (!chat_part) return oneLine(lead.inferred_problem || findProblemLine(parseText(lead)), PROBLEM_LENGTH);
  const isSameAuthor = (other: Signal): boolean => other.author === author && author !== UNKNOWN;
  const own = signals.filter(
    (other) =>
      other === lead || (other.statement_id === signal_id && isSameAuthor(other) && other.visibility === visibility),
  );
  const at = own.indexOf(lead);
  const from = Math.max(0, at - NEIGHBOURS);
  const turn = own.slice(from, at + 1 + NEIGHBOURS).map(parseText);
  return findProblemLine(turn[at - from] ?? parseText(lead), turn) || oneLine(lead.inferred_problem, PROBLEM_LENGTH);
}

/** Finds the line whose words occur in the most other reports. A tie goes to the earliest. */
function typicalLine(linesByReport: string[][]): string {
  const reports = linesByReport.map((lines) => lines.map((line) => ({ line, words: [...findSubjectWords(line)] })));
  const otherUses = new Map<string, number>();
  for (const lines of reports)
    for (const word of new Set(lines.flatMap(({ words }) => words)))
      otherUses.set(word, (otherUses.get(word) ?? -1) + 1);

  let best = { line: "", score: -1 };
  for (const { line, words } of reports.flat()) {
    const score = words.reduce((sum, word) => sum + (otherUses.get(word) ?? 0), 0) / (words.length + PADDING_WORDS);
    if (score > best.score) best = { line, score };
  }
  return best.line;
}
