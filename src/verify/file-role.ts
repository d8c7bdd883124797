import { isTestPath } from "./runners/any-language.ts";

/** `fixture` is data for tests; `other` is settings, dependencies, tools and generated code. */
export type FileRole = "source" | "test" | "fixture" | "docs" | "other";

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|pyx|rb|go|rs|java|kts?|scala|groovy|cs|fs|vb|swift|mm?|c|cc|cpp|cxx|h|hh|hpp|cu|php|p[lm]|t|lua|exs?|erl|hs|ml|clj[sc]?|dart|zig|nim|d|jl|r|sh|bash|zsh|bats|ps1|sql|sol|el|vim)$/i;
const COMMAND = /(?:^|\/)(?:bin|libexec)\/[^./]+$/;
const MORE_TESTS =
  /(?:^|\/)(?:[\w.-]+[._-](?:[Tt]ests?|specs?)|\w+[a-z]Tests?|testing|testsuite|unittests?|cypress|__mocks__|test[-_]?(?:utils?|helpers?|support))\/|(?:^|\/)conftest\.py$|^test-[^/]*$|[a-z\d](?:Tests?|Spec|IT)\.(?:swift|scala|groovy|java|kt|mm?|cpp|fs|vb|hs)$|_(?:unittest|SUITE)\.\w+$|\.(?:snap|feature|phpt|cy\.[jt]sx?|test-d\.ts|tst\.ts)$/;
const FIXTURE = /(?:^|\/)_*(?:fixtures?|goldens?|test[-_]?data|snapshots)_*\/|\.snap$/i;
const DOCS =
  /\.(?:mdx?|rst|adoc|txt)$|^(?:docs?|documentation|website|man)\/|(?:^|\/)(?:README|CHANGE(?:LOG|S)|NEWS|LICENSE)$/i;
const FOREIGN =
  /(?:^|\/)(?:vendor|node_modules|third[-_]?party|dist|generated)\/|\.(?:min\.js|pb\.go|patch|diff)$|_pb2\.py$/;
const TOOLING =
  /^(?:examples?|samples?|demos?|bench(?:es|marks?)?|scripts|ci|\.[^/]+)\/|\.(?:d\.[cm]?ts|(?:config|conf)\.[cm]?[jt]s|gradle\.kts)$|(?:^|\/)(?:setup\.py|noxfile\.py|_*version_*\.\w+|\.[^/]+)$/;

export function fileRole(path: string): FileRole {
  if (FOREIGN.test(path)) return "other";
  if (FIXTURE.test(path)) return "fixture";
  const isCode = CODE.test(path) || COMMAND.test(path);
  if (!path.startsWith(".") && (isTestPath(path) || MORE_TESTS.test(path))) return isCode ? "test" : "fixture";
  if (DOCS.test(path)) return "docs";
  return isCode && !TOOLING.test(path) ? "source" : "other";
}
