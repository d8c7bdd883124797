import { z } from "zod";
import { targetRef } from "../../../adapters/forges/git/refs.ts";
import type { GivenLesson } from "../../../core/records/common.ts";
import { instructionsFor } from "../../../domain/agents/briefing.ts";
import { lessonsForWork } from "../../../domain/lessons/relevant.ts";
import type { Project } from "../../../domain/project.ts";
import type { Git } from "../../../system/git/git.ts";
import { POLICY_FOLDER } from "../../../system/policy.ts";
import { parseYamlMap } from "../../../system/yaml.ts";

const GUIDANCE_LENGTH = 60_000;
/** In the order in which they get their share of the prompt. */
const PLACES = ["prompts/triager.md", "charter.md", "decisions", "subsystems"];
const TEXT_FILE = /\.(md|markdown|txt|ya?ml)$/i;
const NOT_A_DECISION = /\/(readme|index|template)\.\w+$/i;
const NOT_IN_FORCE = /^(proposed|draft|rejected|superseded|deprecated|retired)/i;
const FRONT_MATTER = /^\uFEFF?---\r?\n(.*?)\r?\n---/s;

const Line = z.string().trim().min(1).optional().catch(undefined);
const Header = z.object({
  status: Line,
  owner: Line,
  paths: z
    .union([z.string().transform((path) => [path]), z.array(z.string())])
    .transform((paths) => paths.map((path) => path.replace(/^\.?\/|\/+$/g, "")).filter(Boolean))
    .catch([]),
});
type Header = z.infer<typeof Header>;

/** An accepted decision, which only its owner may reverse. */
export interface Precedent {
  /** Its file, or its id in the store. */
  id: string;
  owner: string | undefined;
  /** What it rules over: a fix there needs its owner's word, whatever the model thinks. */
  paths: string[];
}

export interface Guidance {
  instructions: string;
  precedents: Precedent[];
  /** Files that did not fit in the prompt. */
  omitted: string[];
  /** Every file on the target. */
  files: string[];
  lessons: GivenLesson[];
}

/** The triager's role and the maintainers' rules, as committed on the target, with the lessons that bear on the problem. */
export async function readGuidance(project: Project, problemText: string): Promise<Guidance> {
  const { git, config } = project;
  const commit = await git.findCommit(targetRef(config));
  const guidance: Guidance = {
    instructions: (await instructionsFor("triager")).trim(),
    precedents: [],
    omitted: [],
    files: [],
    lessons: [],
  };
  if (!commit) return guidance;
  guidance.files = await git.listFiles(commit);
  for (const place of PLACES) {
    const paths = guidance.files.filter(
      (path) => `${path}/`.startsWith(`${POLICY_FOLDER}/${place}/`) && TEXT_FILE.test(path),
    );
    for (const path of paths) {
      const text = ((await git.readFile(commit, path)) ?? "").trim();
      const header = headerOf(path, text);
      if (place === "decisions" && NOT_IN_FORCE.test(header.status ?? "")) continue;
      if (place === "decisions" && !NOT_A_DECISION.test(path)) {
        const owner = header.owner ?? (await firstAuthor(git, commit, path));
        guidance.precedents.push({ id: path, owner, paths: header.paths });
      }
      if (guidance.instructions.length + text.length > GUIDANCE_LENGTH) guidance.omitted.push(path);
      else guidance.instructions += `\n\n## From the maintainers: ${path}\n\n${text}`;
    }
  }
  const { given, text } = await lessonsForWork(project, commit, { text: problemText, touches: () => true });
  guidance.lessons = given;
  if (text) guidance.instructions += `\n\n## Lessons\n\n${text}`;
  return guidance;
}

/** From YAML or front matter, or else from the `Status:` and `Owner:` lines that decision records often have. */
function headerOf(path: string, text: string): Header {
  const header = Header.safeParse(
    parseYamlMap(/\.ya?ml$/i.test(path) ? text : (FRONT_MATTER.exec(text)?.[1] ?? "")),
  ).data;
  const line = (name: string): string | undefined =>
    new RegExp(`^[-* ]*${name}\\**:[* ]*(\\S.*)|^#+ ${name}\\s+(\\S.*)`, "im").exec(text)?.slice(1).join("").trim();
  return {
    status: header?.status ?? line("status"),
    owner: header?.owner ?? line("owner"),
    paths: header?.paths ?? [],
  };
}

async function firstAuthor(git: Git, commit: string, path: string): Promise<string | undefined> {
  return (await git.ask(["log", "-1", "--diff-filter=A", "--format=%ae", commit, "--", path])) || undefined;
}
