import { valueAt } from "../../../src/core/cases/json-path.ts";
import { parseQuery } from "../../../src/core/parse/query.ts";
import { compareToRelease } from "../../../src/core/parse/versions.ts";
import { Duration } from "../../../src/core/time/duration.ts";
import { instantOf } from "../../../src/core/time/period.ts";
import { parseLesson } from "../../../src/domain/lessons/parse.ts";
import { formatLesson } from "../../../src/domain/lessons/write.ts";
import { textOutsideStandards, withStandard } from "../../../src/stages/lessons/proposals/standards.ts";
import { withRequiredChecks } from "../../../src/stages/lessons/proposals/yaml-edit.ts";
import { parseConfig } from "../../../src/system/settings.ts";
import { parseCase } from "../../../src/verify/cases/load.ts";
import { expandVariables } from "../../../src/verify/cases/run/variables.ts";
import { NOW, type Targets } from "./target.ts";

const CONFIG = `project: { timezone: Europe/Berlin }
sources:
  - { kind: github, repo: a/b, since: 2026-06-01, every: 5m }
  - { kind: feed, url: "https://a.example/feed" }
checks: # ours
  required: [npm run lint]
models: { triage: { provider: local, model: m, base_url: "http://127.0.0.1:1/v1" } }
`;
const CASE = `id: a
priority: P0
admitted: { by: a, on: 2026-10-20 }
covers: ["src/**"]
trigger: { http: { url: "http://127.0.0.1:$HEARSAY_PORT/a", json: { a: 1 } }, handle: $.id }
expects:
  - { target: row, probe: { file: a.csv }, wait: { until: { matches: "a|b" }, deadline: 10s }, assert: { equals: a } }
`;
const LESSON = `rule: Read it back # why
scope: [src/a.js, "!b/*"]
evidence:
  - issue: #12
  - fix 5d1e0c7
verification: { run: node a.js }
seen_on: [2026-10-20, 20 Oct 2026, { date: 21.10.2026 }]
status: candidate
`;

export const settingTargets: Targets = {
  config: {
    seeds: [CONFIG],
    parse: (text) => [parseConfig("hearsay.yaml", text), withRequiredChecks(text, ["true"], ["npm run lint"])],
  },
  "case file": { seeds: [CASE], parse: (text) => parseCase("a.yaml", text) },
  "lesson file": {
    seeds: [LESSON],
    parse: (text) => formatLesson({ ...parseLesson("a.yaml", text, "UTC"), status: "retired", scope: ["b"] }, text),
  },
  standards: {
    seeds: ["# Standards\n\n<!-- lesson: a -->\n## a\n<!-- end: a -->\nOurs\n"],
    parse: (text) => [textOutsideStandards(text), withStandard(text, "a", undefined)],
  },
  "inbox query": {
    seeds: [
      'kind:bug,feature -os:windows "dark \\" mode" people:>=3 since:7d before:2026-10-20 is:critical status:new',
    ],
    parse: (text) => parseQuery(text, NOW),
  },
  durations: {
    seeds: ["1h 30m", "1.5s", "2w", NOW],
    parse: (text) => [Duration.safeParse(text), instantOf(text, NOW)],
  },
  versions: {
    seeds: ["v1.2.3-rc.1+5", "app 2026.10 (beta 2)", "@acme/utf8@2.0.0", "REL_16_RC1"],
    parse: (text) => [compareToRelease(text, "v1.2.3"), compareToRelease("1.2", text)],
  },
  "json path": { seeds: [`$.a[0]["b c"]['d'][-1]`], parse: (text) => valueAt({ a: [{ "b c": null }] }, text) },
  variables: {
    seeds: [`$A/\${B}/$$C/$HEARSAY_HANDLE`],
    parse: (text) => expandVariables({ env: { A: "a", HEARSAY_HANDLE: "b" } }, text),
  },
};
