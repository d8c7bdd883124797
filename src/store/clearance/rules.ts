import type { Tables } from "../schema.ts";
import { conditionsFor, existsIn, type LowClearance, REAL } from "./conditions.ts";

/** What a reader gets of a table, in SQL about its row `r`. */
export interface Rule {
  rows?: string;
  /** Expressions that stand in for columns. */
  columns?: Record<string, string>;
}

const OPEN: Rule = {};

function onlyIf(test: string, value: string, otherwise = "null"): string {
  return `case when ${test} then ${value} else ${otherwise} end`;
}

/** A table with no rule here has no rows for a reader below private clearance. */
export function rulesFor(clearance: LowClearance): Partial<Record<keyof Tables, Rule>> {
  const { isWide, shown, known, shownRevision, hidesNothing, whole, signal, problem, task } = conditionsFor(clearance);
  const OF_SIGNAL: Rule = { rows: signal("r.signal_id") };
  const OF_PROBLEM: Rule = { rows: whole("r.cluster_id") };
  const OF_TASK: Rule = { rows: task("r.task_id") };
  const OF_ATTEMPT: Rule = { rows: existsIn("attempts a", `a.attempt_id = r.attempt_id and ${whole("a.cluster_id")}`) };
  const aboutNothingHidden = (row: string): string => {
    const isHidden = `not ${whole("o.cluster_id")}`;
    return `not ${existsIn("tasks o", `o.task_id = ${row}.subject and ${isHidden}`)}
      and not ${existsIn("clusters o", `o.cluster_id = ${row}.subject and ${isHidden}`)}
      and not ${existsIn("outbox o", `o.outbox_id = ${row}.subject and ${isHidden}`)}
      and not ${existsIn("signals o", `o.signal_id = ${row}.subject and not ${shown("o")}`)}
      and not ${existsIn("incidents o", `o.incident_id = ${row}.subject`)}`;
  };
  // A lesson's reason and evidence may repeat the words and link of the incident that it cites.
  const citesIncident = existsIn(
    "lesson_findings f",
    "f.pattern = 'incident' and r.proposed like '%' || f.finding_id || '%'",
  );
  const isOpen = hidesNothing("r.cluster_id");
  const firstWords = `coalesce((select substr(coalesce(nullif(m.title, ''), nullif(m.inferred_problem, ''), m.verbatim_excerpt), 1, 120)
    from ${REAL}.signals m where m.cluster_id = r.cluster_id and ${shown("m")} order by m.created_at limit 1), '')`;
  const cameFromHidden = existsIn("regroupings g", `g.to_cluster = r.cluster_id and not ${whole("g.from_cluster")}`);
  const readHidden = existsIn("proposal_signals p", `p.proposal_id = r.proposal_id and not ${signal("p.signal_id")}`);
  // A pull request gives a security hole away as well as its issue does.
  const shownPull = (row: string): string =>
    `${row}.visibility ${isWide} and ${existsIn(
      "signals s",
      `s.source = ${row}.source and s.source_scope = ${row}.issue_scope and s.source_id = ${row}.issue and ${shown("s")}`,
    )}`;
  const WITHHELD = "'The details take a higher clearance.'";

  return {
    signals: {
      rows: shown("r"),
      // It holds the reason that was given for a merge or a split, or else names the report that this one is like.
      columns: { cluster_reason: onlyIf(`${isOpen} and not ${cameFromHidden}`, "r.cluster_reason") },
    },
    signal_revisions: { rows: `${signal("r.signal_id")} and ${shownRevision("r")}` },
    attachments: OF_SIGNAL,
    signal_labels: OF_SIGNAL,
    withheld_signals: OF_SIGNAL,
    source_pulls: { rows: shownPull("r") },
    contributions: {
      rows: existsIn(
        "source_pulls p",
        `p.source = r.source and p.source_scope = r.source_scope and p.number = r.number and ${shownPull("p")}`,
      ),
    },
    answers: OF_SIGNAL,
    model_verdicts: OF_SIGNAL,
    signal_vectors: OF_SIGNAL,
    proposal_signals: OF_SIGNAL,
    follow_ups: { rows: `${signal("r.signal_id")} and ${task("r.task_id")}` },

    clusters: {
      rows: known("r"),
      columns: { title: onlyIf(isOpen, "r.title", firstWords), task_id: onlyIf(isOpen, "r.task_id") },
    },
    moves: {
      rows: problem("r.cluster_id"),
      columns: {
        reason: onlyIf(isOpen, "r.reason", "''"),
        evidence: onlyIf(isOpen, "r.evidence", "'[]'"),
        task_id: onlyIf(isOpen, "r.task_id"),
      },
    },
    regroupings: { rows: `${whole("r.from_cluster")} and ${whole("r.to_cluster")}` },
    decisions: OF_PROBLEM,
    proposals: { rows: `${whole("r.cluster_id")} and not ${readHidden}` },
    outbox: { rows: `${whole("r.cluster_id")} and ${signal("r.signal_id")}` },

    tasks: OF_PROBLEM,
    attempts: OF_PROBLEM,
    agent_runs: OF_PROBLEM,
    reviews: OF_TASK,
    waivers: OF_TASK,
    verifications: OF_TASK,
    pull_requests: OF_TASK,
    patches: OF_ATTEMPT,
    trial_merges: OF_ATTEMPT,
    links: OF_ATTEMPT,
    // One from `feedback` is a route that only some problem names, and nothing records which.
    candidates: {
      rows: `(r.origin in ('openapi', 'traffic')
        or r.origin = 'repair' and ${task("substr(r.key, length('repair ') + 1)")}
        or r.origin = 'acceptance' and ${task("substr(r.entrypoint, length('task ') + 1)")})`,
      // For a route, it lists the problems that name it, and says if one is about security.
      columns: {
        why: onlyIf("r.origin in ('repair', 'acceptance') or r.why not like '%reported by%'", "r.why", WITHHELD),
      },
    },

    leases: { rows: aboutNothingHidden("r") },
    step_failures: {
      rows: aboutNothingHidden("r"),
      columns: {
        error: onlyIf(task("r.subject"), "r.error", WITHHELD),
        hint: onlyIf(task("r.subject"), "r.hint", "''"),
      },
    },
    sources: { columns: { gap: onlyIf("r.gap is not null", WITHHELD) } },
    model_calls: { columns: { reason: "null", answer_text: "null" } },
    closing_searches: OPEN,
    tracker_switches: OPEN,
    pauses: { columns: { reason: "null" } },
    trimmed: OF_TASK,
    classifiers: { columns: { weights: "null" } },
    screened_with: OPEN,
    index_state: OPEN,

    // Lessons go into git, so nothing enters them that quotes a report which is not public. Incidents are private.
    lesson_findings: { rows: aboutNothingHidden("r") },
    lesson_proposals: { rows: `not ${citesIncident}` },
    lesson_proofs: OPEN,
    lesson_trials: OPEN,
    lesson_reviews: OPEN,
    lesson_sightings: {
      rows: existsIn("lesson_findings f", `f.finding_id = r.finding_id and ${aboutNothingHidden("f")}`),
    },
  };
}
