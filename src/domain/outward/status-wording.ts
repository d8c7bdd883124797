import { readFileSync } from "node:fs";
import { z } from "zod";
import { listOf } from "../../core/text.ts";
import { packageFile } from "../../system/package-files.ts";
import { parseYaml } from "../../system/yaml.ts";
import type { Project } from "../project.ts";
import { BUILT_IN_LANGUAGES, closestLanguages, listTemplateFiles, STATUS_FILE, showVersion } from "./templates.ts";

/** Every sentence that Hearsay writes on or about an issue, with the placeholder that it may use. */
const SENTENCES = {
  same_as: "{issue}",
  looks_like: "{issue}",
  undecided: null,
  needs_evidence: null,
  deferred: null,
  rejected: null,
  why: null,
  accepted: null,
  in_progress: null,
  blocked: "{gates}",
  unpublished: null,
  in_pull_request: "{pull_request}",
  merged: null,
  merged_in_pull_request: "{pull_request}",
  released: "{version}",
  verified: "{version}",
  attested: "{version}",
  failed_in_release: "{version}",
  unfixed: null,
  rolled_back: null,
  reopened: null,
  duplicate: null,
  closed: null,
  footer: null,
  reported_in: "{place}",
  unquoted_title: null,
  unquoted: null,
  tracked_in: "{issue}",
} as const;
type SentenceName = keyof typeof SENTENCES;

export interface Sentence {
  name: SentenceName;
  /** What its placeholder stands for. It is not defused, so it must not be outside text. */
  value?: string;
}

export type StatusWording = (language: string, sentence: Sentence) => string;

type Sentences = Partial<Record<SentenceName, string>>;

const PLACEHOLDER = /\{[^{}\n]*\}/g;

const SentenceFile = z.strictObject(
  Object.fromEntries(
    Object.entries(SENTENCES).map(([name, placeholder]) => {
      const isSound = (text: string): boolean => (text.match(PLACEHOLDER) ?? []).every((used) => used === placeholder);
      const expected = `expected ${listOf(["text", ...(placeholder ? [placeholder] : [])])} only, with no other braces`;
      return [name, z.string().trim().min(1).max(2000).refine(isSound, expected).optional()];
    }),
  ),
);

/** The project's `status.yaml` files over the built-in ones, sentence by sentence. It runs git. */
export async function loadStatusWording(project: Project): Promise<StatusWording> {
  const own = new Map<string, Sentences>();
  for (const { file, read } of await listTemplateFiles(project)) {
    const [language = "", name] = file.split("/").slice(-2);
    if (name === STATUS_FILE) own.set(language.toLowerCase(), parseSentences(file, await read()));
  }
  const builtIn = new Map<string, Sentences>();
  function builtInFor(tag: string): Sentences | undefined {
    const file = packageFile("templates", "replies", tag, STATUS_FILE);
    if (BUILT_IN_LANGUAGES.includes(tag) && !builtIn.has(tag))
      builtIn.set(tag, parseSentences(file, readFileSync(file)));
    return builtIn.get(tag);
  }
  return (language, { name, value = "" }) => {
    const texts = [...closestLanguages(language), "en"].map(
      (tag) => own.get(tag.toLowerCase())?.[name] ?? builtInFor(tag)?.[name],
    );
    const text = texts.find(Boolean) ?? "";
    return text.replace(PLACEHOLDER, (_, at: number) => showVersion(value, text.slice(0, at)));
  };
}

function parseSentences(name: string, content: string | Uint8Array): Sentences {
  return parseYaml(SentenceFile, { name, content, errorCode: "bad_template" });
}
