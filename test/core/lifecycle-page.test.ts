import { expect, test } from "vitest";
import { EXITS, MAIN_PATH, STATES } from "../../src/core/lifecycle.ts";
import { ROLES } from "../../src/core/roles.ts";

const code = (names: readonly string[]) => names.map((name) => `\`${name}\``).join(", ");

test("docs/lifecycle.md is drawn from the tables in core", async () => {
  const arrows = MAIN_PATH.flatMap(({ from, to, when }) => from.map((state) => `  ${state} --> ${to}: ${when}`));
  const exits = EXITS.map(
    ({ from, to, when }) => `| ${from.length === STATES.length - 1 ? "any" : code(from)} | \`${to}\` | ${when} |`,
  );
  const roles = Object.entries(ROLES).map(([role, permissions]) => `| ${role} | ${code(permissions)} |`);
  await expect(`<!-- Generated from src/core by \`npx vitest run lifecycle-page --update\`. -->
# States and roles

\`hearsay cluster show ID\` gives a problem's state and its history, in which every move records who made it, when, why and on what evidence. The first three states below belong to a single report. From \`triaged\` on, a report shows the state of its problem.

\`\`\`mermaid
stateDiagram-v2
${arrows.join("\n")}
\`\`\`

## Other moves

| From | To | When |
|---|---|---|
${exits.join("\n")}

## Roles

The person at the command line acts under their git identity. They are an owner if \`owners\` lists them or lists nobody. Anyone else may collect, triage, work and review, but may not merge, reply, admit cases or waive. On a forge, [owners are named by login](config.md#name-the-owners).

| Role | Permissions |
|---|---|
${roles.join("\n")}
`).toMatchFileSnapshot("../../docs/lifecycle.md");
});
