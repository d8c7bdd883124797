import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isInside } from "../../src/system/paths.ts";
import { runProcess } from "../../src/system/process.ts";
import { inSeatbelt } from "../../src/system/sandbox/seatbelt.ts";
import type { SandboxView } from "../../src/system/sandbox/types.ts";
import { folder, write } from "../support/repository.ts";

type Term = string | Term[];

/** Stands in for sandbox-exec: prints the profile, then runs the command unconfined. */
const SANDBOX_EXEC = '#!/bin/sh\nprintf "%s\\0" "$2"; shift 2; exec "$@"\n';

async function wrap(view: Partial<SandboxView>, argv = ["true"]) {
  const dir = folder();
  write(dir, { "sandbox-exec": SANDBOX_EXEC });
  chmodSync(join(dir, "sandbox-exec"), 0o755);
  const request = await inSeatbelt(
    { argv, cwd: dir, env: { HOME: "/its home", PATH: "/usr/bin:/bin" } },
    { readable: [], writable: [], hidden: [], network: "loopback", ...view },
  );
  const local = request.argv.map((word) => word.replace("/usr/bin/sandbox-exec", join(dir, "sandbox-exec")));
  const [profile, output] = (await runProcess({ ...request, argv: local })).stdout.split("\0");
  const rules = parseProfile(profile);
  return { profile, output, may: (operation: string, path: string) => isAllowed(rules, operation, path) };
}

function parseProfile(profile: string): Term[][] {
  const open: Term[][] = [[]];
  for (const [token] of profile.matchAll(/"(?:\\.|[^"\\])*"|;.*|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2).push(open.pop());
    else if (token[0] !== ";") open.at(-1).push(token[0] === '"' ? JSON.parse(token) : token);
  }
  expect(open).toHaveLength(1);
  return open[0];
}

function matches([kind, ...rest]: Term[], path: string): boolean {
  if (kind === "subpath") return isInside(rest[0], path);
  if (kind === "literal") return rest[0] === path;
  if (kind === "regex") return new RegExp(rest.at(-1)).test(path);
  if (kind === "require-all") return rest.every((filter) => matches(filter, path));
  return kind === "require-not" && !matches(rest[0], path);
}

/** Of the rules for a file, the last one wins. */
function isAllowed(rules: Term[][], operation: string, path: string): boolean {
  const last = rules.findLast(([, ...terms]) => {
    const filters = terms.filter((term) => Array.isArray(term) && term[0] !== "with");
    return terms.includes(operation) && (filters.length === 0 || filters.some((filter) => matches(filter, path)));
  });
  return last?.[0] === "allow";
}

test.each(["shop", "[my] shop's", 'a") (allow default', "商店"])(
  "on macOS a project named %s is hidden, but for what is listed",
  async (name) => {
    const [parent, workspace] = [folder(), join(folder(), name)];
    const root = join(parent, name);
    write(root, { ".git/objects/a": "", ".hearsay/hearsay.db": "" });
    mkdirSync(join(workspace, "hearsay"), { recursive: true });
    symlinkSync(parent, join(workspace, "../link"));
    const { may } = await wrap({
      readable: [join(workspace, "../link"), root, join(root, ".git/objects"), join(workspace, "hearsay")],
      writable: [workspace],
      hidden: [root, join(root, ".hearsay")],
    });
    const shown = [`${parent}/other`, join(workspace, "../link"), `${root}/.git/objects/a`, "/usr/bin/git", "/tmp"];
    const secret = [`${root}/.env`, `${root}/.hearsay/hearsay.db`, "/Users/ada/.ssh/id", "/Library/Keychains/a"];
    const own = [`${workspace}/a`, `${workspace}/.git/config`];
    const all = [...shown, ...own, `${workspace}/hearsay/a`, ...secret, "/private/tmp/claude/a"];
    expect(all.filter((path) => may("file-read*", path))).toEqual([...shown, ...own, `${workspace}/hearsay/a`]);
    expect(all.filter((path) => may("file-write*", path))).toEqual(own);
  },
);

test("on macOS each of several sandboxes gets its own network", async () => {
  const networks = ["all", "loopback", { address: 9001, localPorts: [11434] }, { address: 9002, localPorts: [] }];
  const profiles = (await Promise.all(networks.map((network) => wrap({ network })))).map(({ profile }) => profile);
  const destinations = (profile: string) =>
    [...profile.matchAll(/\(allow network(?:\*|-outbound)[^"\n]*"?([^"\n]*)/g)].map(([, where]) => where);
  expect(profiles.map(destinations)).toEqual([
    ["*:*", "localhost:*", "/private/var/run/mDNSResponder"],
    ["localhost:*"],
    ["localhost:9001", "localhost:11434"],
    ["localhost:9002"],
  ]);
  expect(profiles.map((profile) => profile.includes("trustd"))).toEqual([true, false, false, false]);
});

test("on macOS an agent gets its arguments whole, and what Codex and Claude Code need", async () => {
  const script = 'printf "%s\\n" "$1" "$TMPDIR" "$CLAUDE_CODE_TMPDIR" "$SSL_CERT_FILE" "$HTTPS_PROXY"';
  const network = { address: 9001, login: "hearsay:made-up", localPorts: [] };
  const { output, profile, may } = await wrap({ network }, ["sh", "-c", script, "sh", "it's $(a) `b`"]);
  expect(output.trim().split("\n")).toEqual([
    "it's $(a) `b`",
    "/its home/tmp",
    "/its home/tmp",
    "/private/etc/ssl/cert.pem",
    "http://hearsay:made-up@127.0.0.1:9001",
  ]);
  expect(profile).toMatch(/user-preference-read.*cfprefsd/s);
  expect([may("file-read*", "/private/etc/ssl/cert.pem"), may("file-write*", "/dev/ptmx")]).toEqual([true, true]);
});
