import { z } from "zod";
import type { NewLabel } from "../../../core/ports/tracker.ts";
import { parseAnswer } from "../../../system/http.ts";
import { requireIssue, writeToIssue } from "../../forges/issues.ts";
import { type RepositoryApi, requireSuccess } from "../../forges/repository-api.ts";

const Label = z.object({ id: z.int(), name: z.string() });
type Label = z.infer<typeof Label>;
const Labels = z.array(Label);

export async function addLabels(api: RepositoryApi, number: number, wanted: NewLabel[]): Promise<void> {
  if (wanted.length === 0) return;
  const add = async (labels: Array<string | number>): Promise<Label[]> =>
    parseAnswer(Labels, await writeToIssue(api, number, "/labels", { method: "POST", json: { labels } }));
  const known = await listLabels(api);
  const unknown = wanted.filter(({ name }) => !findLabel(known, name));
  // By name, Gitea finds the organisation's labels too, which the token may not be allowed to list. It skips the rest.
  const onIssue = unknown.length > 0 ? await add(unknown.map(({ name }) => name)) : [];
  const ids: number[] = [];
  for (const label of wanted.filter(({ name }) => !findLabel(onIssue, name)))
    ids.push((findLabel(known, label.name) ?? (await createLabel(api, label))).id);
  if (ids.length > 0) await add(ids);
}

export async function removeLabel(api: RepositoryApi, number: number, unwanted: string): Promise<void> {
  for (const { id, name } of (await requireIssue(api, number)).labels ?? []) {
    if (name.toLowerCase() === unwanted.toLowerCase())
      await writeToIssue(api, number, `/labels/${id}`, { method: "DELETE" });
  }
}

/** Gitea lets two labels have one name. If another step has just made the same one, the later of the two goes. */
async function createLabel(api: RepositoryApi, label: NewLabel): Promise<Label> {
  const made = await api.call(Label, "/labels", { method: "POST", json: label });
  const first = findLabel(await listLabels(api), label.name) ?? made;
  if (first.id !== made.id) await api.try(`/labels/${made.id}`, { method: "DELETE" });
  return first;
}

/** Oldest first. This list links to no next page, and a site may serve fewer rows than were asked for. */
async function listLabels(api: RepositoryApi): Promise<Label[]> {
  const labels: Label[] = [];
  for (let page = 1; ; page++) {
    const answer = requireSuccess(await api.try("/labels", { query: { page, limit: 50 } }));
    const rows = parseAnswer(Labels, answer);
    labels.push(...rows);
    if (rows.length === 0 || labels.length >= Number(answer.headers.get("x-total-count")))
      return labels.sort((a, b) => a.id - b.id);
  }
}

function findLabel(labels: Label[], name: string): Label | undefined {
  return labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
}
