import { defuse } from "../../../src/adapters/markup/defuse.ts";
import { htmlToText } from "../../../src/adapters/markup/html.ts";
import { slackToText } from "../../../src/adapters/markup/slack.ts";
import { inert } from "../../../src/core/control-characters.ts";
import { fenced, lastLines, oneLine } from "../../../src/core/text.ts";
import { readLines } from "../../../src/domain/reports/environment/lines.ts";
import { findSystem } from "../../../src/domain/reports/environment/system.ts";
import { findVersion } from "../../../src/domain/reports/environment/version.ts";
import { createKeywordReader } from "../../../src/domain/reports/keywords.ts";
import { detectLanguage } from "../../../src/domain/reports/language.ts";
import { ownMarkdown } from "../../../src/domain/reports/own-text.ts";
import { parseText } from "../../../src/domain/reports/parse-text.ts";
import { toProduct } from "../../../src/domain/reports/product.ts";
import { quotablePhrases } from "../../../src/domain/reports/quotation.ts";
import { findMentionedRequests } from "../../../src/stages/cases/discover/mentions.ts";
import { findReferences } from "../../../src/stages/grouping/mentions.ts";
import { findSignatures } from "../../../src/stages/grouping/signatures.ts";
import { readTerms } from "../../../src/stages/grouping/terms.ts";
import { ClaimFinder } from "../../../src/stages/intake/forgetting/claims.ts";
import { Forgotten } from "../../../src/stages/intake/forgetting/forgotten.ts";
import { nameEraser } from "../../../src/stages/intake/forgetting/names.ts";
import { extractFeatures } from "../../../src/stages/screening/classifier/features.ts";
import { listCases, parseCommand, parseIssueNumber } from "../../../src/stages/tracker/commands/parse.ts";
import { redact } from "../../../src/system/redaction/index.ts";
import type { Targets } from "./target.ts";

const REPORTS = [
  "### Steps\n> quoted\n- [x] I searched\n**Version:** 1.2.3 on Windows 11\n<!-- hint -->\n![shot](https://a.example/a.png) @ada, same as #12 and a/b#3 https://github.com/a/b/issues/4",
  "GET /api/orders/12?x=1 returns 500. It doesn't save `readFile` 主題重啟後重置\n```\nTypeError: x is not a function\n    at save (/app/src/a.js:1:2)\n```\ncurl -X POST https://a.example/b",
  "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'a'\nthread 'main' panicked at src/a.rs:1:2\nerror[E0308]: no\n\tat a.B.c(B.java:1)\n\u001b[31mERR_X\u001b[0m",
];
const SECRETS = [
  `password = "hunter2hunter2" token: ghp_${"a1B".repeat(12)} Authorization: Bearer abc.def.ghi --api-key=abc123`,
  "Write to ada@a.example or +44 20 7946 0000, from 192.0.2.1, /home/ada/x C:\\Users\\ada postgres://u:p@h/db?key=1",
  `-----BEGIN ${"PRIVATE"} KEY-----\nMIIabc\n-----END ${"PRIVATE"} KEY----- Cookie: a=b; 4111 1111 1111 1111 密码：abc123`,
];

const words = createKeywordReader();
const eraseNames = nameEraser(["ada", "Ada Example"]);

/** Forgets a text, and then meets it again in the same thread. */
function forgetAndErase(text: string) {
  const place = { signal_id: "s-1", source: "forum", source_scope: "help", thread: "1" };
  const message = { ...place, author: "ada", title: "", verbatim_excerpt: text, created_at: "" };
  const finder = new ClaimFinder();
  finder.addForgotten(message);
  return new Forgotten((key) => finder.claims.get(key)).eraserFor(message)(text);
}

export const proseTargets: Targets = {
  html: {
    seeds: [
      "<h1>A &amp; b&#33;</h1><ul><li><a href=\"https://a.example\">x</a><br><img alt=y src='z'></li></ul><!-- c --><script>1</script>",
      '<aside class="quote"><blockquote><p>Hi </p></blockquote></aside><pre><code class="lang-js">a\n b</code></pre><table><tr><td>1</td></tr></table><ol><li>a',
    ],
    parse: htmlToText,
  },
  "slack markup": {
    seeds: ["<@U1|ada> <#C1|help> <!here> <https://a.example|a &amp; b> <mailto:a@b> *b* ```c```"],
    parse: slackToText,
  },
  commands: {
    seeds: [
      " accept It works <!-- a -->\r\n- [ ] One\n  more\n> quoted",
      " duplicate of https://a.example/a/b/issues/12#c.",
    ],
    parse(text) {
      const command = parseCommand(text);
      return [listCases(command), parseIssueNumber(command.words, "a/b", "https://a.example/a/b/issues/1")];
    },
  },
  defusing: { seeds: REPORTS, parse: defuse },
  redaction: { seeds: SECRETS, parse: redact },
  screening: {
    seeds: REPORTS,
    parse(text) {
      const reading = parseText({ title: text, verbatim_excerpt: text, labels: [] });
      return [extractFeatures(reading), detectLanguage(reading), ownMarkdown({ verbatim_excerpt: text })];
    },
  },
  environment: {
    seeds: [...REPORTS, "### Version\n\nnotes: ^5.1.0 => 5.1.3 (e.g. v2)\nOS: Debian GNU/Linux 12, 系统版本 10.2"],
    parse(text) {
      const lines = readLines({ title: text, verbatim_excerpt: text });
      return [findSystem(lines), findVersion(lines, toProduct({ names: ["notes"] }))];
    },
  },
  terms: { seeds: REPORTS, parse: (text) => readTerms({ title: text, verbatim_excerpt: text }, words) },
  "stack traces": { seeds: REPORTS, parse: findSignatures },
  mentions: { seeds: REPORTS, parse: (text) => [findReferences(text), findMentionedRequests(text)] },
  quotations: { seeds: REPORTS, parse: (text) => [quotablePhrases(text), eraseNames(text)] },
  forgetting: { seeds: REPORTS, parse: forgetAndErase },
  "terminal text": {
    seeds: REPORTS,
    parse: (text) => [inert(text), oneLine(text, 80), lastLines(text, 3), fenced(text)],
  },
};
