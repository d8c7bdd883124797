import type { State } from "../lifecycle.ts";
import type { Signal } from "../records/signal.ts";

type Stated = Pick<
  Signal,
  | "source_id"
  | "source_url"
  | "thread"
  | "source_state"
  | "created_at"
  | "source_updated_at"
  | "author"
  | "author_role"
  | "labels"
  | "visibility"
  | "language"
  | "evidence"
>;

/** Fields that only a person's labels or a whole signal record carry. */
type Judged = Pick<
  Signal,
  | "signal_id"
  | "observed_at"
  | "inferred_problem"
  | "kind"
  | "relevance"
  | "labelled_by"
  | "confidence"
  | "critical"
  | "historical"
  | "revision"
  | "reproduction"
  | "cluster_id"
>;

/** Feedback as a file or a source gives it, before redaction. What it does not say is left out, never guessed. */
export interface FeedbackItem extends Partial<Stated>, Partial<Judged> {
  source: string;
  source_scope: string;
  title: string;
  body: string;
  environment?: Partial<Signal["environment"]>;
  status?: State;
}

/** One row of a file. `where` names the file and the line, such as `rows.csv:12`. */
export type FeedbackRow =
  | { type: "item"; where: string; item: FeedbackItem }
  | { type: "rejected"; where: string; reason: string }
  | { type: "skipped"; where: string; reason: string };
