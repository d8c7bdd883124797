import { join } from "node:path";
import { realProver } from "../../src/verify/proof/prover.ts";
import { APPROVES, FIX, REPORT, reportedProblem } from "../support/loop.ts";
import { modelServer } from "../support/model-server.ts";
import { git, write } from "../support/repository.ts";
import { type Data, honest } from "../triage/support.ts";

/** Words that stand only in reports of one audience, and in what is written about those. */
export const MARKERS = { internal: "quillwort", private: "zygomorph", security: "xanthogen" };
const { internal, private: secret, security } = MARKERS;

function report(source_id: string, visibility: string, word: string, title: string, body: string) {
  const mark = word === "plain" ? "" : ` (${word})`;
  return {
    source: "forum",
    source_scope: `${word}-board-${source_id}`,
    source_id,
    source_url: `https://forum.example/${word}/${source_id}`,
    author: `${word}-${source_id}`,
    labels: [word],
    environment: { os: `${word}OS`, app_version: `1.0-${word}` },
    created_at: `2026-10-${10 + Number(source_id)}T09:00:00Z`,
    kind: "bug_candidate",
    visibility,
    title: `${title}${mark}`,
    body: `${body}${mark}`,
  };
}

const ROWS = [
  // The earliest report names a problem, so in each mixed one that is the narrow report.
  report("1", "private", secret, "Sync stalls", "Bug: syncing a notebook stalls at ninety percent."),
  report("2", "public", "plain", "Notebook sync never ends", "Bug: syncing a notebook stalls at ninety percent."),
  report("3", "internal", internal, "Invoices print blank", "Bug: printing an invoice gives empty pages."),
  report("4", "public", "plain", "Calendar colours reset", "Bug: the calendar forgets its colours on restart."),
  report(
    "5",
    "public",
    security,
    "XSS vulnerability in the profile page",
    "A security hole lets a script steal the session.",
  ),
  report("6", "public", security, "Avatar looks odd", "Bug: the avatar shows angle brackets."),
  report("7", "private", secret, "Keyboard shortcuts die", "Bug: no shortcut works after waking the laptop."),
  report("8", "public", "plain", "Toolbar flickers", "Bug: the toolbar flickers when the window is resized."),
  {
    ...report("9", "public", "plain", "Add a logo", "Please let me put our logo on an invoice."),
    kind: "feature_request",
  },
  { ...report("10", "private", secret, "Thanks all", "Have a nice weekend."), kind: undefined },
  { ...report("11", "private", secret, "Ett fel", "Ingenting händer när jag trycker."), kind: undefined },
];

/** A project whose narrow reports have been quoted at every stage, from a merge to a reply and a lesson review. */
export async function plantedProject() {
  const said = { summary: secret, risks: [secret], recommendation: secret };
  const loop = await reportedProblem({
    prover: realProver,
    reports: [{ ...REPORT, author: secret, title: `${REPORT.title} ${secret}`, visibility: "private" }],
    worker: [
      { write: FIX, code: `console.log("${secret}")`, answer: { outcome: "done", hypothesis: secret, ...said } },
    ],
    reviewer: [{ ...APPROVES, answer: { verdict: "approve", findings: [], ...said } }],
  });
  const { call } = loop;
  const { task_id } = await loop.accept({ reason: secret, acceptance: [`No link has a space or ${secret}`] });
  await loop.run();
  await call("task merge", { task_id: String(task_id) });
  git(loop.dir, "tag", "v1.0.1");
  await loop.run();
  for (const { outbox_id } of await call("outbox list", {})) await call("outbox edit", { outbox_id, body: secret });
  await call("incident add", { summary: `${REPORT.title} ${secret}` });
  const incident = await call("incident add", {
    summary: `Outage at ${secret}`,
    link: `https://status.example/${secret}`,
  });
  const { findings } = await call("lesson review", {});
  const finding = String(findings.find(({ subject }) => subject === incident.incident_id)?.finding_id);
  const drafted = await call(
    "lesson add",
    { finding, rule: "Keep a spare", issue: "#7" },
    { id: "agent:maintenance", roles: ["maintenance"] },
  );
  await call("lesson add", { id: "every-match", rule: "Replace every match", reason: "Only the first was replaced" });

  await call(
    "lesson add",
    { id: "name-units", rule: "Name the unit of a number", reason: "Seconds were taken for days" },
    { id: "agent:maintenance", roles: ["maintenance"] },
  );

  await loop.importRows(ROWS);
  await loop.importRows([{ ...ROWS[0], body: `Bug: syncing a notebook stalls at ninety percent, says ${secret}.` }]);
  const signal = async (id: string) => {
    const found = (await call("signal list", {})).find((each) => each.source_url?.endsWith(`/${id}`));
    return { signal_id: String(found?.signal_id), cluster_id: String(found?.cluster_id) };
  };
  const merge = async (first: string, second: string, reason: string) => {
    const [{ cluster_id }, other] = [await signal(first), await signal(second)];
    if (cluster_id !== other.cluster_id)
      await call("cluster merge", { cluster_id, others: [other.cluster_id], reason });
    return cluster_id;
  };
  const ask = (cluster_id: string, word: string) =>
    call("triage", { cluster_id, decision: "investigate", reason: word, inference: [word], question: word });

  const mixed = await merge("1", "2", secret);
  await call("triage", {
    cluster_id: mixed,
    decision: "accept",
    reason: secret,
    acceptance: [`GET /notebooks works`, `GET /${secret} works`],
  });
  const inside = (await signal("3")).cluster_id;
  await ask(inside, internal);
  const hole = await merge("5", "6", security);
  const open = (await signal("4")).cluster_id;
  await ask(open, "plain");
  // The private report leaves again, and the decision that quotes it stays behind.
  const left = await merge("8", "7", secret);
  await ask(left, secret);
  await call("cluster split", { cluster_id: left, signal_ids: [(await signal("7")).signal_id], reason: secret });

  // A private report is rewritten and published. Its first text stays behind, and so does the decision on that.
  const draft = { ...report("12", "private", "plain", "Zoom resets", `Bug: zoom resets for ${secret}.`) };
  await loop.importRows([draft]);
  const edited = (await signal("12")).cluster_id;
  await call("triage", { cluster_id: edited, decision: "defer", reason: secret });
  await loop.importRows([{ ...draft, visibility: "public", body: "Bug: the zoom level resets." }]);

  write(loop.dir, { "access.log": '10.0.0.1 - - [20/Oct/2026:09:00:00 +0000] "GET /notebooks HTTP/1.1" 200 5\n' });
  await call("case discover", { files: [join(loop.dir, "access.log")] });

  const model = await modelServer<Data>(({ data }) => ({ ...honest(data), reason: data.signals[0]?.text }));
  const models = { triage: { ...model.config, clearance: "private" } };
  write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, models, autonomy: { work: "ask" } }) });
  await loop.run();

  const problems = {
    fixed: loop.cluster_id,
    mixed,
    inside,
    hole,
    open,
    left,
    edited,
    fresh: (await signal("9")).cluster_id,
  };
  return { ...loop, problems, signal, finding, lessonProposal: String(drafted.proposal_id) };
}
