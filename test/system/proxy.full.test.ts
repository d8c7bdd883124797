import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scriptedModel } from "../agents/model.ts";
import { agentFrom, KINDS, newUser, plainRequest } from "../agents/programs.ts";
import { startCli } from "../support/cli.ts";
import { onPath, realSandbox } from "../support/counterparts.ts";
import { behindProxy, useProxy } from "../support/proxy.ts";
import { folder, repository } from "../support/repository.ts";

test("the command reaches a service over TLS through the proxy, and still checks its certificate", async (context) => {
  const [key, cert] = ["key", "cert"].map((name) => join(folder(), name));
  const subject = ["-subj", "/CN=service.test", "-addext", "subjectAltName=DNS:service.test"];
  const files = ["-keyout", key, "-out", cert];
  execFileSync(onPath(context, "openssl"), ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], {
    stdio: "ignore",
  });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end(JSON.stringify({ data: [{ index: 0, embedding: [1, 0] }] })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `service.test:${server.address().port}`;
  const proxy = await useProxy();
  const embeddings = { base_url: `https://${host}/v1`, model: "m" };
  const dir = repository({ "hearsay.yaml": JSON.stringify({ embeddings }) });

  const trusting = await startCli(dir, ["doctor"], { NODE_EXTRA_CA_CERTS: cert }).finished;
  expect(trusting.stdout + trusting.stderr).toContain(`m answers at ${host}`);
  expect(proxy.seen).toEqual([`CONNECT ${host}`]);
  expect((await startCli(dir, ["doctor"]).finished).stdout).toContain("self-signed certificate");
});

test.for(["codex", "claude"])("%s reaches its model from the sandbox through the proxy", async (kind, context) => {
  newUser();
  const sandbox = await realSandbox(context, folder());
  const [proxy, model] = [await useProxy(), await scriptedModel([{ say: 'Done.\n```json\n{"outcome":"done"}\n```' }])];
  const { request } = plainRequest();
  const { workspace, scratch } = request;
  const launch = ({ hosts, ...program }) =>
    sandbox.run(
      { ...program, cwd: workspace, timeoutMs: 150_000 },
      { profile: "agent", hosts, home: join(folder(), "home"), writable: [workspace, scratch], readable: [] },
    );
  await agentFrom(KINDS[kind](context, { url: behindProxy(model.url) })).work({ ...request, confined: true, launch });
  expect(model.heard()).toContain("Mend the widget.");
  expect(proxy.seen.join()).toContain(behindProxy(model.host));
});
