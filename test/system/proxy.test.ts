import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, request as httpRequest } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { fetchFile } from "../../src/adapters/embeddings/local/fetch-file.ts";
import { connect } from "../../src/adapters/sources/discord/api.ts";
import { followGateway } from "../../src/adapters/sources/discord/gateway.ts";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import { request } from "../../src/system/http.ts";
import { chooseProxy } from "../../src/system/proxy/choose.ts";
import { openGateway } from "../../src/system/sandbox/gateway.ts";
import { GLAD, gate } from "../models/support.ts";
import { freePort } from "../support/free-port.ts";
import { modelServer } from "../support/model-server.ts";
import { behindProxy, setProxyVariables, useProxy } from "../support/proxy.ts";
import { folder } from "../support/repository.ts";
import { standIn } from "../support/stand-in.ts";

const { signal } = new AbortController();
const sleep = async () => {};
const call = (base: string, options = {}) => request({ base, headers: () => ({}), signal, sleep }, "/", options);

async function serve(answer: Parameters<typeof standIn>[0] = () => ({ body: "hello" })) {
  const server = await standIn(answer);
  onTestFinished(server.close);
  const named = behindProxy(server.url);
  return { ...server, named, host: new URL(named).host };
}

test.each([
  ["https://a.test", "", true],
  ["wss://a.test", "", true],
  ["http://a.test", "", false],
  ["https://localhost:8443", "", false],
  ["https://127.0.0.2", "", false],
  ["https://[::1]", "", false],
  ["https://127.0.0.1.a.test", "", true],
  ["https://a.test", "*", false],
  ["https://git.a.test", "b.test, A.test", false],
  ["https://git.a.test", ".a.test", false],
  ["https://git.a.test.", "*.a.test", false],
  ["https://data.test", "a.test", true],
  ["https://a.test", "a.test:443", false],
  ["https://a.test:8443", "a.test:443", true],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "2.7,192.0.2.0/30,192.0.2.0/99", true],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://[2001:db8::1]:8443", "[2001:db8::1]:8443", false],
])("%s with NO_PROXY=%s goes through HTTPS_PROXY: %s", (url, NO_PROXY, isProxied) => {
  const chosen = chooseProxy(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
  expect(chosen?.href).toBe(isProxied ? "http://proxy.test:3128/" : undefined);
});

test("loopback is direct, and no NO_PROXY is an error", () => {
  const entries = fc.string({ unit: fc.constantFrom(..."019af.:/[]*, %") });
  const route = (url: string, no_proxy: string) => chooseProxy(new URL(url), { https_proxy: "p.test", no_proxy })?.host;
  const holds = (list: string) =>
    !route("https://127.0.0.1", list) && [undefined, "p.test"].includes(route("https://[2001:db8::1]", list));
  fc.assert(fc.property(entries, holds), { seed: 1 });
});

test("a service is called through the proxy, which alone sees its login, and loopback directly", async () => {
  const [proxy, server] = [await useProxy(), await serve()];
  expect((await call(server.named, { method: "POST", json: [1] })).text).toBe("hello");
  expect((await call(server.url)).text).toBe("hello");
  expect(proxy.seen).toEqual([`POST ${server.host}`]);
  expect(server.requests[0]?.body).toBe("[1]");
});

test("a write that the proxy did not take is known to be unsent, and no error shows the password", async () => {
  const proxy = await useProxy();
  const closed = await freePort();
  for (const [HTTPS_PROXY, message] of [
    [proxy.url, `the proxy at ${proxy.host} failed`],
    [`ada:hunter2@${proxy.host}`, "refused the connection with status 407"],
    [`ada:hunter2@127.0.0.1:${closed}`, "ECONNREFUSED"],
    [`socks5://ada:hunter2@${proxy.host}`, "HTTPS_PROXY is not the address of an HTTP proxy"],
  ]) {
    setProxyVariables({ HTTPS_PROXY });
    const error = await call(`https://service.test:${closed}`, { method: "POST" }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "not_connected", message: expect.stringContaining(message) });
    expect(error.hint).toContain("NO_PROXY");
    expect(error.message + error.hint).not.toContain("hunter2");
  }
  expect(proxy.seen).toHaveLength(1);
});

test("no sandbox is given a proxy's login", () => {
  setProxyVariables({ HTTPS_PROXY: "ada:hunter2@p.test", http_proxy: "http://token@p.test", HTTP_PROXY: "p.test" });
  expect(Object.keys(untrustedEnvironment()).filter((name) => /_proxy$/i.test(name))).toEqual(["HTTP_PROXY"]);
});

test("a model is asked through the proxy", async () => {
  const [proxy, server] = [await useProxy(), await modelServer(() => GLAD)];
  const { ask } = await gate({ ...server.config, base_url: behindProxy(server.config.base_url) });
  expect(await ask("hello")).toMatchObject({ answer: GLAD });
  expect(proxy.seen).toHaveLength(1);
});

test("each step of a download's redirects takes its own route", async () => {
  const [proxy, storage] = [await useProxy(), await serve()];
  const hub = await serve(() => ({ status: 302, headers: { location: storage.url } }));
  const file = join(folder(), "model");
  await fetchFile(hub.named, file, { env: {}, signal, sleep, progress() {} });
  expect([readFileSync(file, "utf8"), proxy.seen]).toEqual(["hello", [`GET ${hub.host}`]]);
});

test("Discord's gateway is reached through the proxy", async () => {
  const proxy = await useProxy();
  const session_start_limit = { remaining: 1000, reset_after: 0 };
  const server = await serve(() => ({ body: { url: `ws://${server.host}`, session_start_limit } }));
  new WebSocketServer({ server: server.http }).on("connection", (socket) => socket.close(4004));
  const config = { api_url: server.named, token_env: "BOT" };
  const surroundings = { env: { BOT: "made-up" }, signal, sleep };
  await expect(followGateway(connect(config, surroundings), config, surroundings, () => {})).rejects.toThrow("4004");
  expect(proxy.seen).toEqual([`GET ${server.host}`, `CONNECT ${server.host}`]);
});

/** Asks an agent's gateway for a page in both ways, and gives the page or the status each time. */
async function throughGateway({ address, login = "" }, host: string) {
  const options = { host: "127.0.0.1", port: address, headers: { "proxy-authorization": `Basic ${btoa(login)}` } };
  const read = async (asked) => {
    const [answer] = await once(asked, "response");
    return answer.statusCode === 200 ? text(answer) : answer.resume().statusCode;
  };
  const plain = await read(get({ ...options, path: `http://${host}/` }));
  const tunnelled = await once(httpRequest({ ...options, method: "CONNECT", path: host }).end(), "connect").then(
    ([{ statusCode }, socket]) => (statusCode === 200 ? read(get({ createConnection: () => socket })) : statusCode),
    () => "dropped",
  );
  return [plain, tunnelled];
}

test("an agent's gateway passes only its allowed hosts on to the proxy, and only for its own agent", async () => {
  const [proxy, model, other] = [await useProxy(), await serve(), await serve()];
  const gateway = await openGateway([model.host]);
  onTestFinished(gateway.close);
  expect(await throughGateway(gateway, model.host)).toEqual(["hello", "hello"]);
  expect(await throughGateway(gateway, other.host)).toEqual([403, 403]);
  expect(await throughGateway({ address: gateway.address }, model.host)).toEqual([407, 407]);
  expect(proxy.seen).toEqual([`GET ${model.host}`, `CONNECT ${model.host}`]);

  setProxyVariables({ HTTPS_PROXY: proxy.host, HTTP_PROXY: proxy.host });
  expect(await throughGateway(gateway, model.host)).toEqual([407, "dropped"]);
  expect([...gateway.notes].join("")).toContain(`the proxy at ${proxy.host} refused the connection with status 407`);
});
