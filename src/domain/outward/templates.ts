import { readFileSync } from "node:fs";
import { targetRef } from "../../adapters/forges/git/refs.ts";
import { defuse, joinDefused } from "../../adapters/markup/defuse.ts";
import { type HearsayError, invalid } from "../../core/errors.ts";
import type { Signal } from "../../core/records/signal.ts";
import { count, listOf, oneLine } from "../../core/text.ts";
import { packageFile } from "../../system/package-files.ts";
import { POLICY_FOLDER } from "../../system/policy.ts";
import type { Project } from "../project.ts";
import { preview } from "../reports/own-text.ts";

const NAMES = ["fixed", "attested", "already-fixed", "question"] as const;
type TemplateName = (typeof NAMES)[number];

/** Writes one message to `reporter`. It is given no other signal, so it can quote nobody else. */
export type Wording = (name: TemplateName, reporter: Signal, version?: string) => string;

const FOLDER = `${POLICY_FOLDER}/replies`;
const TEMPLATE_PATH = /^([a-z]{2,3}(?:-[a-z\d]{2,8}){0,3})\/([^/]+)\.md$/i;
/** In a language's folder, the sentences of the status comment. */
export const STATUS_FILE = "status.yaml";
export const BUILT_IN_LANGUAGES = ["en", "zh-Hant", "zh-Hans"];
const LONGEST_TEMPLATE = 10_000;
const LONGEST_QUOTATION = 120;
/** `{{` and `}}` stand for the braces themselves. */
const PLACEHOLDER = /(\{\{|\}\}|\{[^{}\n]*\})/;

const QUOTATIONS = new Map<string, (reporter: Signal) => string>([
  ["{author}", ({ author }) => author],
  ["{title}", (signal) => signal.title.trim() || preview(signal, LONGEST_TEMPLATE)],
  ["{reported_version}", ({ environment }) => environment.app_version],
]);

/** The project's templates on the target branch, over the built-in ones. It runs git, so no survey may call it. */
export async function loadWording(project: Project): Promise<Wording> {
  const own = await projectTemplates(project);
  return (name, reporter, version = "") => fill(findTemplate(own, name, reporter.language), reporter, version);
}

/** The files in the project's folder of templates, on the target branch. */
export async function listTemplateFiles({
  git,
  config,
}: Project): Promise<Array<{ file: string; read(): Promise<string> }>> {
  const head = await git.findCommit(targetRef(config));
  if (!head) return [];
  return (await git.listFiles(head, FOLDER)).map((file) => ({
    file,
    read: async () => ((await git.readFile(head, file)) ?? "").replaceAll("\r\n", "\n"),
  }));
}

async function projectTemplates(project: Project): Promise<Map<string, string>> {
  const templates = new Map<string, string>();
  for (const { file, read } of await listTemplateFiles(project)) {
    if (/\/(?:readme\.md|\.[^/]*)$/i.test(file) || file.endsWith(`/${STATUS_FILE}`)) continue;
    const [, language, stem] = file.slice(FOLDER.length + 1).match(TEMPLATE_PATH) ?? [];
    const name = NAMES.find((known) => known === stem);
    if (!language || !name) {
      const cure = `Name it ${FOLDER}/<language>/<name>.md, where the name is ${listOf(NAMES, "or")}.`;
      throw badTemplate(`${file} is not the name of a template.`, cure);
    }
    const text = await read();
    checkTemplate(file, name, text);
    templates.set(`${language.toLowerCase()}/${name}`, text);
  }
  return templates;
}

function checkTemplate(file: string, name: TemplateName, text: string): void {
  if (text.trim() === "") throw badTemplate(`${file} is empty.`, "Write the message, or delete the file.");
  if (text.length > LONGEST_TEMPLATE)
    throw badTemplate(`${file} has more than ${count(LONGEST_TEMPLATE, "character")}.`, "Shorten it.");
  const known = [...(name === "question" ? [] : ["{version}"]), ...QUOTATIONS.keys()];
  for (const [index, line] of text.split("\n").entries()) {
    const unknown = line.split(PLACEHOLDER).find((part, at) => at % 2 === 1 && ![...known, "{{", "}}"].includes(part));
    if (!unknown) continue;
    const cure = `Use ${listOf(known, "or")}, or write {{ and }} for the braces themselves.`;
    throw badTemplate(`${file}:${index + 1}: ${oneLine(unknown, 60)} is not a placeholder of this template.`, cure);
  }
}

function badTemplate(message: string, cure: string): HearsayError {
  return invalid("bad_template", message, `${cure} Then commit it to the target branch.`);
}

function findTemplate(own: Map<string, string>, name: TemplateName, language: string): string {
  const tag = [...closestLanguages(language), "en"].find(
    (candidate) => own.has(`${candidate.toLowerCase()}/${name}`) || BUILT_IN_LANGUAGES.includes(candidate),
  );
  const builtIn = packageFile("templates", "replies", tag ?? "en", `${name}.md`);
  return own.get(`${tag?.toLowerCase()}/${name}`) ?? readFileSync(builtIn, "utf8");
}

/** `pt-BR` is tried as `pt-br` and `pt`. Chinese goes by its script. */
export function closestLanguages(language: string): string[] {
  const parts = language.toLowerCase().split(/[-_]/, 4);
  const tags = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("-"));
  if (parts[0] !== "zh") return tags;
  return [...tags, ["hans", "cn", "sg"].includes(parts[1] ?? "") ? "zh-Hans" : "zh-Hant"];
}

/** `@acme/core@1.2.0` would mention a team. As code it does not, and can still be copied. A link needs neither. */
export function showVersion(tag: string, before: string): string {
  return tag.startsWith("@") && !/[`/=]$/.test(before) ? `\`${tag}\`` : tag;
}

function fill(template: string, reporter: Signal, version: string): string {
  const plain = new Map([
    ["{{", "{"],
    ["}}", "}"],
  ]);
  let message = "";
  let followsQuotation = false;
  for (const part of template.trim().split(PLACEHOLDER).filter(Boolean)) {
    const quote = QUOTATIONS.get(part);
    const own = part === "{version}" ? showVersion(version, message) : (plain.get(part) ?? part);
    const text = quote ? defuse(oneLine(quote(reporter), LONGEST_QUOTATION)) : own;
    message = quote || followsQuotation ? joinDefused(message, text) : message + text;
    followsQuotation = quote !== undefined;
  }
  return message;
}
