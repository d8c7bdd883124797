import { posix } from "node:path";
import { commonSetupChanges } from "../any-language.ts";
import type { PatchFiles, Tree } from "../runner.ts";
import { parseXml, type XmlElement } from "./xml.ts";

const BUILD_SETTINGS =
  /(^|\/)(\.mvn\/|buildSrc\/|build-logic\/|gradle\/wrapper\/|(mvnw|gradlew|junit-platform\.properties|testng\.xml)$|META-INF\/services\/org\.(junit|testng))/;
/** A class of the project's own takes the place of a library's. */
const SHADOW = /\/(java|kotlin|groovy)\/(org\/(junit|opentest4j|testng|assertj|hamcrest)|junit\/framework)\//;
const ORDINARY_IN_POM =
  /^(dependencies|dependencyManagement|name|description|url|licenses|developers|scm|revision)$|version$/i;
const ORDINARY_IN_GRADLE =
  /^(\/\/|#|$|[\w.]*version ?=|\w*(api|implementation|compileOnly|runtimeOnly|annotationProcessor)[ (][^;{]*$)/i;

export async function setupChanges(patch: PatchFiles): Promise<string[]> {
  const { base, head, changed } = patch;
  const found = new Set(await commonSetupChanges(patch));
  for (const path of changed) {
    const isSetup = BUILD_SETTINGS.test(path) || (SHADOW.test(path) && !base.paths.has(path));
    if (isSetup || (await readBuildLogic(base, path)) !== (await readBuildLogic(head, path))) found.add(path);
  }
  return [...found];
}

/** A build file without its dependencies and versions. Any plugin or property may steer the tests. */
async function readBuildLogic(tree: Tree, path: string): Promise<string> {
  if (/\.gradle(\.kts)?$|(^|\/)gradle\.properties$/.test(path)) {
    const lines = ((await tree.read(path)) ?? "").split("\n").map((line) => line.trim());
    return lines.filter((line) => !ORDINARY_IN_GRADLE.test(line) && !/^(dependencies \{|\})$/.test(line)).join("\n");
  }
  if (posix.basename(path) !== "pom.xml") return "";
  const text = (await tree.read(path)) ?? "";
  const pom = await parseXml(text);
  return pom ? summarizePom(pom) : text;
}

function summarizePom({ tag, children, text }: XmlElement): string {
  if (ORDINARY_IN_POM.test(tag)) return "";
  const content = text + children.map(summarizePom).join("");
  return content && `${tag}(${content})`;
}
