/** How the command line and the dashboard name the parts of the overview. */
export const FUNNEL_STAGES = {
  reports: "Reports",
  problems: "Problems",
  accepted: "Accepted",
  proven: "Proven",
  merged: "Merged",
  released: "Released",
  verified: "Verified",
  replies: "Replies sent",
} as const;

export const FIX_PARTS = {
  decision: "First report to decision",
  patch: "Decision to proven patch",
  review: "Review",
  release: "Approval to verified release",
} as const;

export const COVERAGE_WORDS = {
  complete: "Read in full",
  partial: "Partly unread",
  failing: "Failing",
  overdue: "Overdue",
  unread: "Never read",
  imported: "Imported",
} as const;

/** Each label with its value, in the labels' order. */
export function labelled<Values, Key extends keyof Values>(
  labels: Record<Key, string>,
  values: Values,
): Array<[string, Values[Key]]> {
  return (Object.keys(labels) as Key[]).map((key) => [labels[key], values[key]]);
}
