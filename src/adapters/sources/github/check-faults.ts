import { z } from "zod";
import type { CheckFault } from "../../../core/ports/forge.ts";
import type { Finding } from "../../../core/records/task.ts";
import { readJobLog } from "../../forges/job-log.ts";
import type { RepositoryApi } from "../../forges/repository-api.ts";

const MOST_ANNOTATIONS = 30;

const Words = z.string().nullish();
export const RunDetails = z.object({
  id: z.number(),
  app: z.object({ id: z.number(), slug: z.string().optional() }).nullish(),
  details_url: Words,
  output: z.object({ title: Words, summary: Words, text: Words, annotations_count: z.int().optional() }).nullish(),
});
export const Status = z.object({
  id: z.number().optional(),
  context: z.string(),
  state: z.string(),
  description: Words,
});

const RepositoryId = z.object({ id: z.number() }).nullish();
const WorkflowRun = z.object({ repository: RepositoryId, head_repository: RepositoryId });
const Annotations = z.array(
  z.object({ path: z.string(), start_line: z.int(), annotation_level: Words, title: Words, message: Words }),
);
const PostedStatuses = z.array(Status.extend({ creator: z.object({ login: z.string(), type: Words }).nullish() }));

/** Only an app that is installed in the repository can make a check run. In Actions, the run's id is its job's. */
export async function readRunFault(
  api: RepositoryApi,
  run: z.infer<typeof RunDetails>,
): Promise<CheckFault | undefined> {
  const { id, app, details_url, output } = run;
  const isJob = app?.slug === "github-actions";
  if (isJob && (await isForFork(api, details_url))) return undefined;
  return {
    findings: [
      ...asFindings(output?.title, output?.summary, output?.text),
      ...(output?.annotations_count === 0 ? [] : await listAnnotations(api, id)),
      ...(isJob ? await readJobLog(api, id) : []),
    ],
  };
}

/** Anyone can offer the same commit from a fork, and the jobs of that pull request are listed on the commit too. */
async function isForFork(api: RepositoryApi, page: string | null | undefined): Promise<boolean> {
  const path = page?.match(/\/actions\/runs\/\d+/)?.[0];
  const run = path ? await api.callIfThere(WorkflowRun, path) : undefined;
  return run?.head_repository?.id !== run?.repository?.id;
}

async function listAnnotations(api: RepositoryApi, run: number): Promise<Finding[]> {
  const all = (await api.callIfThere(Annotations, `/check-runs/${run}/annotations?per_page=100`)) ?? [];
  const failures = all.filter(({ annotation_level }) => annotation_level === "failure");
  return (failures.length > 0 ? failures : all)
    .slice(0, MOST_ANNOTATIONS)
    .flatMap(({ path, start_line, title, message }) =>
      // Actions files what concerns no line under `.github`.
      asFindings(title, message).map((finding) =>
        path === ".github" ? finding : { ...finding, file: path, line: start_line },
      ),
    );
}

/** The combined status does not say who posted each part, and the full list does. */
export async function readStatusFault(
  api: RepositoryApi,
  commit: string,
  { context, description }: z.infer<typeof Status>,
): Promise<CheckFault> {
  const newestFirst = await api.callIfThere(PostedStatuses, `/commits/${commit}/statuses?per_page=100`);
  const creator = newestFirst?.find((status) => status.context === context)?.creator;
  return { postedBy: creator?.type === "Bot" ? undefined : creator?.login, findings: asFindings(description) };
}

function asFindings(...parts: Array<string | null | undefined>): Finding[] {
  const message = parts.filter(Boolean).join("\n");
  return message ? [{ message }] : [];
}
