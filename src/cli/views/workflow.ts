import { listOf } from "../../core/text.ts";
import type { WorkflowResult } from "../../operations/project/workflow/index.ts";
import { paragraphs, section } from "../terminal/layout.ts";

const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);

function describeFile({ file, state, missing }: WorkflowResult): string {
  const lack = missing.length > 0 ? ` It does not pass on ${listOf(missing)}.` : "";
  return {
    proposed: `It would also write ${file}.`,
    created: `Wrote ${file}; commit it to the repository's default branch.`,
    updated: `Updated ${file}; commit it to the repository's default branch.`,
    unchanged: `${file} is up to date.`,
    kept: `Kept ${file}, which you have changed.${lack} For a new one, delete it and run this again.`,
  }[state];
}

export function presentWorkflow(workflow: WorkflowResult): string {
  const { secrets, permissions, settings, config_changes } = workflow;
  const toSet = secrets.flatMap(({ name, value }) => (value === null ? [] : `${name}: ${value}`));
  const granted = Object.entries(permissions).map(([scope, access]) => `${scope} (${access})`);
  return paragraphs(
    describeFile(workflow),
    section("Add these secrets to the repository", ...bullets(toSet)),
    section("In the repository's settings", ...bullets(settings)),
    section("So that nothing waits for a terminal, set in hearsay.yaml", ...bullets(config_changes)),
    `The job's own token gets the permissions ${listOf(granted)}.`,
    "The records go, encrypted, in the ref refs/hearsay/store. In a public repository it may hold only public sources.",
  );
}
