import { expect, test, vi } from "vitest";
import { DAY_MS } from "../../src/core/time/period.ts";
import { everyRow } from "../upkeep/support.ts";
import { HOLE, PRINT, setUp, THEME } from "./project.ts";
import { hook, listed, report, WEBHOOK } from "./support.ts";

test("a run sends one batch of what waits, each thing once, and again only if it waits anew", async () => {
  const project = await setUp([THEME, PRINT]);
  const { receiver, run, send, idOf, call } = project;
  const [theme, print] = [await idOf(THEME), await idOf(PRINT)];
  await project.reject(print);
  await run();
  const [notice, ...others] = receiver.news();
  expect([notice, others]).toMatchObject([{ type: "waiting", summary: "1 problem to decide on", urgent: false }, []]);
  expect(notice?.sections[0]?.items).toMatchObject([{ title: THEME.title, command: `hearsay cluster show ${theme}` }]);

  const before = await everyRow(project);
  await run();
  expect([receiver.requests.length, await everyRow(project)]).toEqual([1, before]);

  vi.stubEnv("HEARSAY_PUBLIC_URL", "https://hearsay.example.com");
  await call("cluster close", { cluster_id: theme, as: "obsolete", reason: "Old" });
  await call("cluster reopen", { cluster_id: theme, reason: "It is back" });
  await send();
  expect(receiver.news()).toMatchObject([
    { sections: [{ items: [{ url: `https://hearsay.example.com/problems/${theme}` }] }] },
  ]);
  expect(await call("notice list", {})).toMatchObject([
    { subjects: [theme] },
    { notice_id: notice?.id, status: "sent" },
  ]);
});

test("each destination reads only what its clearance allows, in notices and in the digest", async () => {
  const staff = await hook("STAFF_URL");
  const hidden = report("4", "Invoices of Quokka Ltd show no total", { visibility: "internal" });
  const daily = { kind: "webhook", digest: "daily" };
  const destinations = [
    { ...WEBHOOK, ...daily },
    { ...daily, url_env: "STAFF_URL", clearance: "private" },
  ];
  const { receiver, send, clock, reject, idOf, importRows } = await setUp([THEME, HOLE, hidden], destinations);
  await send();
  clock.jump(DAY_MS);
  await send();
  const [open, cleared] = [receiver.news(), staff.news()];
  const summary = "1 critical report to look at and 2 problems to decide on";
  for (const notices of [open, cleared]) expect(notices).toMatchObject([{ urgent: true, summary }, { type: "digest" }]);
  for (const notice of open) {
    expect(notice.text).toContain(THEME.title);
    expect(JSON.stringify(notice)).not.toMatch(/zebrafish|injection|security|Quokka|user-[34]/i);
  }
  for (const { text } of cleared) expect(text).toMatch(/zebrafish[\s\S]*Quokka/);

  // A decision settles an alarm, and another critical report of the same problem raises it again.
  const cluster_id = await idOf(HOLE);
  await reject(cluster_id);
  await send();
  clock.jump(1000);
  await importRows([report("5", HOLE.title)]);
  await send();
  expect(listed(staff.news())).toEqual([[`critical ${cluster_id}`]]);
});
