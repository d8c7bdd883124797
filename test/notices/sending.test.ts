import { expect, test } from "vitest";
import { Config } from "../../src/core/config/config.ts";
import { DAY_MS } from "../../src/core/time/period.ts";
import { noticeStep } from "../../src/engine/notices/step.ts";
import { runStep } from "../../src/engine/run-step.ts";
import { everyRow } from "../upkeep/support.ts";
import { HOLE, PRINT, setUp, THEME } from "./project.ts";
import { hook, listed, report, WEBHOOK } from "./support.ts";

test("a failed notice shows in status, holds up no other, and goes again under its id without what was settled", async () => {
  const other = await hook("OTHER_URL");
  const project = await setUp([THEME, PRINT], [WEBHOOK, { kind: "webhook", url_env: "OTHER_URL" }]);
  const { receiver, run, add, idOf } = project;
  const [theme, print] = [await idOf(THEME), await idOf(PRINT)];
  receiver.answers.push(() => ({ status: 503 }));
  const { steps, retrying } = await run();
  expect(steps.map(({ result }) => result)).toEqual(["postponed", "done"]);
  expect(retrying).toMatchObject([{ subject: "notices:webhook:NOTICE_URL", error: expect.stringContaining("503") }]);
  expect(JSON.stringify(await everyRow(project))).not.toMatch(/zq81|127\.0\.0\.1/);
  const [failed] = receiver.news();

  await project.reject(theme);
  const later = await add(report("5", "Search ignores accents"));
  expect((await run()).retrying).toEqual([]);
  const sent = receiver.news();
  expect(listed(sent)).toEqual([[`decide ${print}`], [`decide ${later}`]]);
  expect(sent.map(({ id }) => id === failed?.id)).toEqual([true, false]);
  expect(other.news()).toHaveLength(2);
});

test("a chat's message that may have arrived is held until the next batch or day, unless it is urgent", async () => {
  const { receiver, send, add, call, clock } = await setUp([THEME], [{ ...WEBHOOK, kind: "slack", digest: "off" }]);
  const named = () => receiver.news().map(({ text }) => text.match(/Theme|Printing|Urgent/g));
  async function loseAnswer() {
    receiver.answers.push(() => Promise.reject(new Error("It hangs up")));
    for (const _ of ["lost", "settled", "quiet"]) await send();
    return named();
  }
  expect(await loseAnswer()).toEqual([["Theme"]]);
  await add(PRINT);
  expect(await loseAnswer()).toEqual([["Printing", "Theme"]]);
  clock.jump(DAY_MS);
  await send();
  expect(named()).toMatchObject([{ length: 2 }]);
  await add(HOLE);
  expect(await loseAnswer()).toEqual([["Urgent"], ["Urgent"]]);
  expect((await call("notice list", {})).map(({ status }) => status)).toEqual(["sent", "sent", "held", "held"]);
});

test("a short rate limit is waited out, a long one and a pause are kept to, and a settled notice is withdrawn", async () => {
  const project = await setUp([THEME]);
  const { receiver, run, send, add, call, clock } = project;
  const limit = (seconds: string) => () => ({ status: 429, headers: { "retry-after": seconds } });
  receiver.answers.push(limit("0"), () => ({}), limit("600"));
  await call("pause", { activities: ["notices"] });
  await send();
  expect(receiver.news()).toEqual([]);
  await call("resume", {});
  await send();
  const print = await add(PRINT);
  await send();
  expect((await run()).retrying).toMatchObject([{ retry_at: "2026-10-20T09:10:00.000Z" }]);
  await project.reject(print);
  clock.jump(600_000);
  await send();
  expect(receiver.news()).toHaveLength(3);
  expect((await call("notice list", {})).map(({ status }) => status)).toEqual(["withdrawn", "sent"]);
});

test("while watching, a batch waits for its window, and a critical report does not", async () => {
  const { receiver, add, opened, clock } = await setUp([]);
  const step = noticeStep("window");
  const look = () => runStep(opened, step, "notices:webhook:NOTICE_URL").then(() => listed(receiver.news()));
  await add(THEME);
  expect(await look()).toEqual([]);
  clock.jump(59_000);
  await add(PRINT);
  expect(await look()).toEqual([]);
  clock.jump(1000);
  expect((await look()).map(({ length }) => length)).toEqual([2]);
  const hole = await add(HOLE);
  expect(await look()).toEqual([[`critical ${hole}`]]);
});

test("the digest goes once however long the downtime, and old notices are trimmed", async () => {
  const { receiver, send, clock, call } = await setUp([THEME]);
  const types = async (days: number) => {
    clock.jump(days * DAY_MS);
    await send();
    return receiver.news().map(({ type }) => type);
  };
  // It starts on a Tuesday.
  expect([await types(0), await types(5), await types(1)]).toEqual([["waiting"], [], ["digest"]]);
  expect([await types(100), await types(0)]).toEqual([["digest"], []]);
  expect(await call("notice list", {})).toMatchObject([{ summary: "feedback digest, 2026-10-26 to 2027-02-03" }]);
});

test("a test notice goes to the destination that is named, and a failed one is not tried again", async () => {
  const { receiver, call, send } = await setUp([], [WEBHOOK, { kind: "slack", url_env: "UNSET_URL" }]);
  expect(await call("notice test", { destination: "webhook" })).toMatchObject([{ status: "sent" }]);
  expect(await call("notice test", { destination: "slack" })).toMatchObject([{ error: "UNSET_URL is not set." }]);
  await expect(call("notice test", { destination: "irc" })).rejects.toMatchObject({ code: "unknown_destination" });
  await send();
  expect([(await call("status", {})).retrying, receiver.news()]).toMatchObject([[], [{ type: "test" }]]);
});

test.each([
  [[{ kind: "webhook", url_env: "https://example.com/hook" }], "not its value"],
  [[WEBHOOK, WEBHOOK], "a name of its own"],
  [[{ kind: "email", url_env: "SMTP_URL", to: "a@example.com\nBcc: b@example.com" }], "expected an address"],
  [[{ ...WEBHOOK, digest_at: "9am" }], "a time of day"],
])("the config refuses %j", (notices, message) => {
  expect(Config.safeParse({ notices }).error?.issues[0]?.message).toContain(message);
});
