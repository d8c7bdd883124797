import { sql } from "kysely";
import { Kind, type Relevance, type Signal } from "../../core/records/signal.ts";
import type { Db } from "../../store/schema.ts";
import { digest } from "../../system/ids.ts";
import { share } from "./history.ts";

const FOLDS = 5;
const FEWEST = 30;
const FEWEST_OF_A_KIND = 5;
/** Four fifths of these are as many as the classifier ever learns from. */
const MOST = 2500;

export interface Example
  extends Pick<Signal, "signal_id" | "source" | "source_scope" | "thread" | "title" | "visibility"> {
  body: string;
  kind: Kind;
  relevance: Relevance | null;
}

type Guess = Pick<Signal, "kind" | "relevance">;
/** Learns from `taught` alone, and answers for each of `asked`, in order. */
export type Classify = (taught: readonly Example[], asked: readonly Example[]) => Promise<Guess[]>;

interface Accuracy {
  /** The mean over the kinds that have enough labels. */
  macro_f1: number | null;
  f1: Partial<Record<Kind, number | null>>;
  /** The share of bug reports that were screened out as irrelevant. */
  bugs_dropped: number | null;
}

export interface KindScores {
  labels: Record<Kind, number>;
  needed: { labels: number; of_each_of_two_kinds: number };
  folds: number;
  taught: Accuracy | null;
  untaught: Accuracy | null;
}

/** Cross-validates on people's labels: each is guessed by a classifier that was taught only the other folds. */
export async function scoreKinds(db: Db, classify: Classify): Promise<KindScores> {
  const examples = await labelledExamples(db);
  const labels = Object.fromEntries(
    Kind.options.map((kind) => [kind, examples.filter((each) => each.kind === kind).length]),
  ) as Record<Kind, number>;
  const kinds = Kind.options.filter((kind) => labels[kind] >= FEWEST_OF_A_KIND);
  const found = { labels, needed: { labels: FEWEST, of_each_of_two_kinds: FEWEST_OF_A_KIND }, folds: FOLDS };
  if (examples.length < FEWEST || kinds.length < 2) return { ...found, taught: null, untaught: null };

  const folds = foldsOf(examples);
  const guesses: Guess[] = [];
  for (const asked of folds) guesses.push(...(await classify(folds.filter((fold) => fold !== asked).flat(), asked)));
  const inOrder = folds.flat();
  return {
    ...found,
    taught: accuracyOf(inOrder, guesses, kinds),
    untaught: accuracyOf(inOrder, await classify([], inOrder), kinds),
  };
}

/** A text that stands twice counts once, or one copy would teach the answer to the other. */
async function labelledExamples(db: Db): Promise<Example[]> {
  const rows = await db
    .selectFrom("signal_labels")
    .innerJoin("signals", "signals.signal_id", "signal_labels.signal_id")
    .select(["signals.signal_id", "source", "source_scope", "thread", "title", "visibility"])
    .select(["signal_labels.kind", "signal_labels.relevance"])
    .select(sql<string>`substr(verbatim_excerpt, 1, 20000)`.as("body"))
    .where("signal_labels.kind", "is not", null)
    .$narrowType<{ kind: Kind }>()
    .orderBy("created_at", "desc")
    .orderBy("signals.signal_id")
    .limit(MOST)
    .execute();
  const wording = ({ title, body }: Example): string => `${title} ${body}`.toLowerCase().replace(/\s+/g, " ").trim();
  return [...new Map(rows.map((row) => [wording(row), row])).values()];
}

/** Dealt out in a fixed, shuffled order, kind by kind. A thread stays whole, since its messages quote each other. */
function foldsOf(examples: readonly Example[]): Example[][] {
  const keyed = examples
    .map((example) => ({ example, thread: digest([example.source, example.source_scope, example.thread]) }))
    .sort((a, b) => a.example.kind.localeCompare(b.example.kind) || a.thread.localeCompare(b.thread));
  const foldOf = new Map([...new Set(keyed.map(({ thread }) => thread))].map((thread, at) => [thread, at % FOLDS]));
  return Array.from({ length: FOLDS }, (_, fold) =>
    keyed.filter(({ thread }) => foldOf.get(thread) === fold).map(({ example }) => example),
  );
}

function accuracyOf(examples: readonly Example[], guesses: readonly Guess[], kinds: readonly Kind[]): Accuracy {
  const guessesFor = (kind: Kind): Guess[] => guesses.filter((_, index) => examples[index]?.kind === kind);
  const scores = kinds.map((kind) => {
    const isKind = (guess: Guess): boolean => guess.kind === kind;
    const labelled = guessesFor(kind);
    return (2 * labelled.filter(isKind).length) / (labelled.length + guesses.filter(isKind).length);
  });
  const bugs = guessesFor("bug_candidate");
  const total = scores.reduce((sum, score) => sum + score, 0);
  return {
    macro_f1: share(total, scores.length),
    f1: Object.fromEntries(kinds.map((kind, index) => [kind, share(scores[index] ?? 0, 1)])),
    bugs_dropped: share(bugs.filter(({ relevance }) => relevance === "irrelevant").length, bugs.length),
  };
}
