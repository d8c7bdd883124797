import { expect, test } from "vitest";
import { REPORT, reportedProblem, verifiedTask } from "../support/loop.ts";
import { commit, write } from "../support/repository.ts";

const FILES = {
  "hearsay/replies/README.md": "Use {anything} here.",
  "hearsay/replies/en/question.md": "Which {{version}}?\r\n",
  "hearsay/replies/pt/question.md": "Qual versão, {author}?\n",
  "hearsay/replies/zh-Hans/fixed.md": "已修复",
};

async function question(report: object, files = {}) {
  const loop = await reportedProblem({ reports: [{ ...REPORT, ...report }], files });
  const ask = async () =>
    (await loop.call("triage", { cluster_id: loop.cluster_id, decision: "investigate", reason: "Vague" })).question;
  return { ...loop, ask };
}

test.each([
  ["en", "Which {version}?"],
  ["pt-BR", "Qual versão, user-a?"],
  ["de", "Which {version}?"],
  ["zh-CN", "感谢你的反馈。为了进一步调查，想请问你使用的版本和系统，以及哪些步骤会导致这个问题？"],
])("a reporter who writes %s gets the closest committed template", async (language, expected) => {
  const { ask, dir } = await question({ language }, FILES);
  write(dir, { "hearsay/replies/en/question.md": "Not committed" });
  expect(await ask()).toBe(expected);
});

test("a quotation is defused, also where it meets the template, and is not filled in again", async () => {
  const { ask } = await question(
    { author: "everyone", title: "Crash, closes #12 @here {author}" },
    { "hearsay/replies/en/question.md": "@{author}: {title} (ask @maintainer)" },
  );
  expect(await ask()).toBe("@\u200beveryone: Crash, closes #\u200b12 @\u200bhere {author} (ask @maintainer)");
});

test.each([
  ["en/question.md", "Hello\n\nIn {version}?", "en/question.md:3: {version} is not a placeholder"],
  ["en/fixd.md", "Fixed", "en/fixd.md is not the name of a template"],
  ["en/fixed.md", "\n", "en/fixed.md is empty"],
])("a fault in %s is named", async (name, text, message) => {
  const { ask } = await question({}, { [`hearsay/replies/${name}`]: text });
  await expect(ask()).rejects.toMatchObject({ code: "bad_template", message: expect.stringContaining(message) });
});

test("a bad template holds replies up until it is mended, and each then quotes only its own reader", async () => {
  const file = "hearsay/replies/en/fixed.md";
  const reports = [REPORT, { ...REPORT, source_id: "2", title: "My private link is broken", visibility: "private" }];
  const { call, run, dir } = await verifiedTask({ reports, files: { [file]: "Fixed in {verison}" } });
  expect((await call("status", {})).retrying).toMatchObject([{ error: expect.stringContaining(`${file}:1`) }]);
  commit(dir, { [file]: "{title}: {version}" });
  await call("retry", {});
  await run();
  expect(Object.fromEntries((await call("outbox list", {})).map(({ to, body }) => [to.source_id, body]))).toEqual({
    1: `${REPORT.title}: v1.0.1`,
    2: "My private link is broken: v1.0.1",
  });
});
