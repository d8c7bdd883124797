import { expect, test } from "vitest";
import { verifiedTask } from "../support/loop.ts";
import { testProject } from "../support/project.ts";

test("a verified fix is counted at each stage, and a run of unknown cost is not free", async () => {
  const { funnel, time_to_fix, spend } = await (await verifiedTask()).call("overview", {});
  expect(funnel).toMatchObject({ problems: 1, accepted: 1, proven: 1, merged: 1, released: 1, verified: 1 });
  expect(time_to_fix).toMatchObject({ fixes: 1, median_ms: expect.any(Number) });
  expect(spend.agents).toMatchObject({ usd: 10, unknown: 2, uses: 1, cap_usd: null });
});

test("a caller is shown what their role can act on, and what their clearance covers", async () => {
  const { call, importRows } = testProject();
  await importRows([
    { source: "forum", body: "The app crashes when I paste an image.", visibility: "public" },
    { source: "email", body: "Export fails with error 500 on my invoices.", visibility: "private" },
  ]);
  expect((await call("overview", {})).needs).toMatchObject([{ kind: "decide", count: 2 }]);
  expect((await call("overview", {}, { id: "w", roles: ["worker"] })).needs).toEqual([]);
  expect(await call("overview", {}, { id: "t", roles: ["triager"], clearance: "public" })).toMatchObject({
    needs: [{ kind: "decide", count: 1 }],
    funnel: { signals: 1, problems: 1 },
    time_to_fix: { fixes: 0, median_ms: null },
    sources: [{ name: "forum", coverage: "imported" }],
  });
});
