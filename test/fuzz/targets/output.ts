import { extractTrailingJson, ReviewAnswer, readAnswer, WorkerAnswer } from "../../../src/adapters/agents/answers.ts";
import { readTurn as readClaude } from "../../../src/adapters/agents/claude/events.ts";
import { readTurn as readCodex } from "../../../src/adapters/agents/codex/events.ts";
import { ANY_PROGRAM, classifyError, parseResetTime } from "../../../src/adapters/agents/failures.ts";
import { parseEvents } from "../../../src/adapters/agents/json.ts";
import type { ProcessResult } from "../../../src/core/ports/program.ts";
import { type HttpAnswer, nextLink } from "../../../src/system/http.ts";
import { guessCause } from "../../../src/verify/runners/any-language.ts";
import { parseConsole } from "../../../src/verify/runners/bun/console.ts";
import { readLibtest } from "../../../src/verify/runners/cargo/libtest.ts";
import * as cargo from "../../../src/verify/runners/cargo/report.ts";
import * as go from "../../../src/verify/runners/go/causes.ts";
import { Event, readRun } from "../../../src/verify/runners/go/events.ts";
import { compileErrors, toFailure } from "../../../src/verify/runners/junit/causes.ts";
import { parseXml, type XmlElement } from "../../../src/verify/runners/junit/xml.ts";
import { parseStreams } from "../../../src/verify/runners/tap/streams.ts";
import { json, type Targets } from "./target.ts";

const FILES = new Set(["src/A.java", "src/a.js"]);
const CURES = { ...ANY_PROGRAM, signIn: "Sign in." };
const PANIC = "thread 'a::b' panicked at src/a.rs:1:2:\nassertion `left == right` failed\n";
const GO_PANIC =
  "panic: no [recovered]\n\ngoroutine 1 [running]:\na.F(0x1)\n\t/r/a.go:3 +0x1\n    a_test.go:5: got 1\n";

function failuresIn(element: XmlElement): unknown[] {
  return [toFailure(element, { files: FILES, sourceOf: () => undefined }), ...element.children.map(failuresIn)];
}

export const outputTargets: Targets = {
  "junit xml": {
    seeds: [
      '<?xml version="1.0"?><testsuite name="a"><testcase name="b&#x41;"><failure type="AssertionError" message="no &lt;">x\n\tat a.A.b(A.java:1)\nCaused by: y<![CDATA[z]]></failure></testcase></testsuite>',
    ],
    parse: async (text) => [await parseXml(text)].map((root) => root && failuresIn(root)),
  },
  tap: {
    seeds: [
      "TAP version 14\n# Subtest: a\n    ok 1 - b # SKIP no\n    1..1\nnot ok 1 - a \\# b # time=1ms\n  ---\n  message: no\n  ...\n# at src/a.js line 1\n1..1\nBail out! x\n",
      "src/a.js .. \n1..2 # todo\nok 1 a {\n}\nnot ok 2 # TODO b\n",
    ],
    parse: (text) => parseStreams(text, (path) => FILES.has(path)),
  },
  "bun test output": {
    seeds: [
      `src/a.js:\nTypeError: null is not an object (evaluating 'a.b')\n      at f (/r/src/a.js:1:2)\n(fail) a > b [1ms]\n(pass) c (attempt 2)\n${"-".repeat(31)}\nerror: no\n${"-".repeat(31)}\n`,
    ],
    parse: (text) => parseConsole(text, (path) => FILES.has(path)),
  },
  libtest: {
    seeds: [
      `\nrunning 2 tests\ntest a::b - should panic ... FAILED\ntest c ... ignored, no\n\nfailures:\n\n---- a::b stdout ----\n${PANIC}\nfailures:\n    a::b\n\ntest result: FAILED. 0 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out\n`,
    ],
    parse: readLibtest,
  },
  "go test events": {
    seeds: [
      json(
        { Action: "run", Test: "A/b" },
        { Action: "output", Test: "A/b", Output: GO_PANIC },
        { Action: "fail", Test: "A/b" },
        { Action: "fail" },
      ),
    ],
    parse: (text) => readRun(parseEvents(text, Event), "/r"),
  },
  "compiler output and crashes": {
    seeds: [
      PANIC,
      GO_PANIC,
      "error[E0425]: cannot find function `a`\n --> src/a.rs:1:2\n./a_test.go:1:2: undefined: F\n",
      "[ERROR] src/A.java:[1,2] cannot find symbol\nTypeError: a is not a function\n    at b (src/a.js:1:2)\nsh: 1: x: not found\n",
    ],
    parse: (text) => [
      [cargo.buildFailure(text), cargo.findPanicLocation(text), cargo.testFailure(text, true)],
      [go.buildFailure(text), go.findCrash(text, "/r"), go.reportedFailure(text, "/r")],
      [compileErrors(text, FILES), guessCause(text, FILES)],
    ],
  },
  "agent events": {
    seeds: [
      json(
        { type: "item.completed", item: { type: "agent_message", text: "a" } },
        { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 1 } },
      ),
      json(
        { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1 } },
        { type: "result", subtype: "x", is_error: true, result: "limit", total_cost_usd: 1 },
      ),
    ],
    parse(stdout) {
      const run = { stdout, log: stdout, ending: "exited", exitCode: 1, durationMs: 1 } satisfies ProcessResult;
      return [readClaude(run, CURES), readCodex(run, CURES)];
    },
  },
  "agent answers": {
    seeds: [
      `Done.\n\`\`\`json\n${json({ outcome: "done", summary: "a", risks: ["b"] })}\n\`\`\``,
      json({ verdict: "approve", findings: [{ file: "a", line: 1, message: "b" }] }),
    ],
    parse: (text) => [readAnswer(WorkerAnswer, extractTrailingJson(text)), readAnswer(ReviewAnswer, text)],
  },
  "quota messages": {
    seeds: [
      "usage limit: try again in 2 days 3 hours 5 minutes",
      "429 limit, try again at Oct 20th, 2026 3:05 PM",
      "limit reached|1760000000 resets 3pm (Europe/Berlin)",
    ],
    parse: (text) => [parseResetTime(text), classifyError(text, CURES)],
  },
  "link header": {
    seeds: ['<https://a.example/?page=1>; rel="prev", <https://a.example/?page=3>; rel="next"'],
    // Node refuses headers of more than 16 KB.
    parse: (text) => nextLink({ headers: { get: () => text.slice(0, 16_384) } } as unknown as HttpAnswer),
  },
};
