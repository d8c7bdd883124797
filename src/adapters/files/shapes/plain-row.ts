import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import { AuthorRole, Kind, Relevance, type Signal, Visibility } from "../../../core/records/signal.ts";
import { isRecord, RowFault } from "../entry.ts";
import { type Fields, fieldNamed, fieldsOf } from "./fields.ts";
import type { Shape, ShapeContext } from "./shape.ts";
import { choice, dateOf, nameOf, namesOf, stated, statedOf, textOf, unpacked, wordOf } from "./values.ts";

const KIND = choice("kind", Kind.options, {
  bug_candidate: "bug bugs bug_report defect error crash problem",
  feature_request: "feature features enhancement request suggestion idea improvement new_feature",
  question: "questions help support how_to",
  other: "noise chat praise spam misc",
});
const RELEVANCE = choice("relevance", Relevance.options);
const ROLE = choice("author_role", AuthorRole.options, { reporter: "user customer", staff: "maintainer" });
const VISIBILITY = choice("visibility", Visibility.options);
const SOURCE_STATE = choice("source_state", ["open", "closed"], { closed: "resolved done fixed solved" });

/** A row of someone's own making. All it needs is text. */
export const plainRow: Shape = {
  matches(record) {
    for (const name in record) {
      const value: unknown = Array.isArray(record[name]) ? record[name][0] : record[name];
      const field = typeof value === "string" || value === null ? fieldNamed(name) : undefined;
      if (field === "body" || field === "title") return true;
    }
    return false;
  },
  read: (record, context) => [itemOf(fieldsOf(record), context)],
};

export function itemOf(fields: Fields, context: ShapeContext): FeedbackItem {
  const title = textOf(fields.title).trim();
  const body = textOf(fields.body);
  if (title === "" && body.trim() === "") throw new RowFault("the row has no text; fill in its body or its title");
  // A column called "type" or "category" may mean anything, so it counts only where it holds a kind.
  const kind = KIND.expect(fields.kind) ?? KIND.find(fields.category);
  const relevance = RELEVANCE.expect(fields.relevance);
  return stated({
    source: wordOf(fields.source) ?? context.source,
    source_scope: wordOf(fields.source_scope) ?? context.scope,
    source_id: idOf(fields.source_id),
    source_url: statedOf(fields.source_url),
    thread: idOf(fields.thread),
    source_state: SOURCE_STATE.find(fields.source_state),
    created_at: dateOf(fields.created_at, "created_at", context),
    source_updated_at: dateOf(fields.source_updated_at, "source_updated_at", context),
    title,
    body,
    author: nameOf(fields.author),
    author_role: ROLE.expect(fields.author_role),
    labels: namesOf(fields.labels),
    visibility: VISIBILITY.expect(fields.visibility),
    language: statedOf(fields.language),
    environment: environmentOf(fields),
    evidence: evidenceOf(fields.evidence),
    kind,
    relevance,
    labelled_by: kind || relevance ? ("person" as const) : undefined,
  });
}

function idOf(value: unknown): string | undefined {
  const id = statedOf(value);
  // Different ids that were rounded to the same one would overwrite each other.
  if (id !== undefined && /^\d[.,]\d+e\+\d+$/i.test(id)) {
    throw new RowFault(`the id ${id} was rounded by a spreadsheet; export it again with that column as text`);
  }
  // Data frames write 17 as 17.0 once their column has a gap.
  return id?.replace(/^(\d+)\.0$/, "$1");
}

function environmentOf(fields: Fields): FeedbackItem["environment"] {
  const nested = unpacked(fields.environment);
  const inner = isRecord(nested) ? fieldsOf(nested) : {};
  const os = statedOf(inner.os ?? fields.os);
  const app_version = statedOf(inner.app_version ?? fields.app_version);
  return os || app_version ? stated({ os, app_version }) : undefined;
}

function evidenceOf(value: unknown): Signal["evidence"] | undefined {
  const evidence = unpacked(value);
  if (typeof evidence === "string") return statedOf(evidence)?.split(/[\s,;](?=https?:)/);
  // Everything here came out of JSON.parse.
  return evidence === undefined ? undefined : ([evidence].flat() as Signal["evidence"]);
}
