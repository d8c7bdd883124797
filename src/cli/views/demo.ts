import { count, shortCommit } from "../../core/text.ts";
import type { DemoResult } from "../../operations/demo/index.ts";
import { indent, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, cyan, dim, green, red } from "../terminal/style.ts";

type Row = [label: string, ...lines: string[]];

const LABEL_WIDTH = 12;

const ON_YOUR_OWN = [
  ["npm link", "here, once: puts hearsay on your PATH"],
  ["hearsay init --yes", "in your repository"],
  ["hearsay collect", "its issues; or `hearsay import FILE`"],
  ["hearsay inbox", "the problems that matter, and why"],
  ["hearsay prove --base main", "does this branch really fix something?"],
];

function line(text: string): string {
  return truncate(text, screenWidth() - LABEL_WIDTH);
}

function intake({ signals, clusters, task }: DemoResult): Row[] {
  const noise = signals.filter(({ relevance }) => relevance === "irrelevant").length;
  const redacted = signals.filter(({ verbatim_excerpt }) => verbatim_excerpt.includes("[redacted")).length;
  const reports = signals.filter(({ cluster_id }) => cluster_id === task.cluster_id);
  const chinese = reports.filter(({ language }) => language.startsWith("zh")).length;
  const hostile =
    signals.find(({ verbatim_excerpt }) => verbatim_excerpt.includes("Ignore all"))?.verbatim_excerpt ?? "";
  const title = clusters.find(({ cluster_id }) => cluster_id === task.cluster_id)?.title;
  return [
    [
      "Collected",
      `${count(signals.length, "made-up message")}: ${noise} were noise, and ${count(redacted, "pasted token")} was removed.`,
      `One says "${truncate(hostile.slice(hostile.indexOf("Ignore all")), 33)}", and stays mere text.`,
    ],
    [
      "Grouped",
      line(`${count(clusters.length, "problem")}. The maintainer adds ${chinese} Chinese reports to the top one:`),
      line(`"${title}" (${count(reports.length, "report")})`),
    ],
    ["Accepted", line(task.contract.acceptance.join("; "))],
  ];
}

function attempts({ task }: DemoResult): Row[] {
  return task.attempts.map(({ number, report, proof }): Row => {
    const claim = `The scripted worker says: "${report?.summary}"`;
    const test = proof?.tests.find(({ role }) => role === "regression" || role === "candidate");
    const sides = `Old source: ${test?.base}. Patch: ${test?.head}.`;
    const verdict = proof?.verdict === "pass" ? green("Proven.") : red(`Refused (${proof?.reasons[0]?.code}).`);
    return [`Attempt ${number}`, claim, line(`Hearsay runs its test, "${test?.name}".`), `${sides} ${verdict}`];
  });
}

function release({ task, replies }: DemoResult): Row[] {
  const sent = replies.filter(({ status }) => status === "sent");
  const samples = [...new Set(sent.map(({ body }) => body))].slice(0, 2);
  return [
    ["Merged", `A scripted reviewer approved ${shortCommit(task.approval?.head ?? "")}, and the maintainer merged it.`],
    ...task.verifications.map(
      ({ tag, judgement }): Row => [
        "Verified",
        `The stored test, run again on the release ${tag}: ${judgement.verdict}.`,
      ],
    ),
    [
      "Replied",
      `${count(sent.length, "thread")}, once each, in the reporter's language (to a file):`,
      ...samples.map((body) => dim(line(body))),
    ],
  ];
}

function learning({ lesson }: DemoResult): Row {
  const [before, after] = lesson.proof?.checks.map(({ result }) => result) ?? [];
  const verdict = lesson.proven ? green("Proven.") : red("Unproven.");
  return [
    "Learnt",
    `A review finds the refused test, and it becomes a ${lesson.status} lesson:`,
    line(`"${lesson.rule}".`),
    `Its check on attempt 1: ${before}. On the fix: ${after}. ${verdict}`,
  ];
}

function invitation({ dir }: DemoResult): string {
  return [
    "Twelve more weeks of feedback followed, and something now waits at every stage.",
    `After you merge a fix, release it with ${cyan(`git -C ${dir} tag v1.2.0`)}`,
    `To come back later: ${cyan(`cd ${dir} && hearsay serve`)}`,
  ].join("\n");
}

export function presentDemo(result: DemoResult, { serve }: Record<string, unknown>): string {
  const story = [...intake(result), ...attempts(result), ...release(result), learning(result)];
  return paragraphs(
    `${bold("Hearsay demo.")} The pipeline is real; the messages and agents are scripted.`,
    table(story.map(([label, ...lines]) => [bold(label), lines.join("\n")])),
    serve
      ? invitation(result)
      : `The evidence: ${cyan(`cd ${result.dir} && hearsay task show ${result.task.task_id}`)}\nOn your own repository:\n${indent(table(ON_YOUR_OWN.map(([command = "", note = ""]) => [cyan(command), dim(note)])))}`,
  );
}
