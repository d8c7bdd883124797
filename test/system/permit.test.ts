import { expect, onTestFinished, test } from "vitest";
import { request } from "../../src/system/http.ts";
import { withWriteGuard } from "../../src/system/write-guard.ts";
import { standIn } from "../support/stand-in.ts";

test("a holder who loses the lease while waiting out a 429 can still read, but does not post again", async () => {
  const server = await standIn(({ method }) =>
    method === "POST" ? { status: 429, headers: { "retry-after": "90" } } : {},
  );
  onTestFinished(server.close);
  let holds = true;
  const service = {
    base: server.url,
    headers: () => ({}),
    signal: withWriteGuard(new AbortController().signal, async () => {
      if (!holds) throw new Error("The lease has ended.");
    }),
    async sleep() {
      holds = false;
    },
  };

  await expect(request(service, "/comments", { method: "POST", json: {} })).rejects.toMatchObject({
    code: "not_connected",
  });
  await request(service, "/comments");
  expect(server.requests.map(({ method }) => method)).toEqual(["POST", "GET"]);
});
