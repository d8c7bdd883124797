import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer, type Server } from "node:net";
import { join } from "node:path";
import { untrustedEnvironment } from "../environment.ts";
import { packageFile } from "../package-files.ts";
import { createScratch, removeScratch } from "../scratch.ts";
import type { Sandbox } from "./types.ts";

const DEADLINE_MS = 30_000;

export interface SandboxClaim {
  claim: string;
  holds: boolean;
}

async function listen(): Promise<{ server: Server; port: number }> {
  const server = createServer((socket) => socket.on("error", () => {}).end("hello")).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

/** Checks that the agent profile really confines, using temporary files and loopback servers that it creates itself. */
export async function testSandbox(sandbox: Sandbox): Promise<SandboxClaim[]> {
  const scratch = await createScratch();
  const [workspace, outside] = [join(scratch, "workspace"), join(scratch, "outside")];
  const [allowed, other] = [await listen(), await listen()];
  try {
    await Promise.all([mkdir(workspace), mkdir(outside)]);
    await writeFile(join(outside, "secret"), "secret");
    const { stdout } = await sandbox.run(
      {
        argv: [process.execPath, packageFile("runtime/sandbox/probe.mjs")],
        input: JSON.stringify({ outside, ports: [allowed.port, other.port] }),
        cwd: workspace,
        env: untrustedEnvironment(),
        timeoutMs: DEADLINE_MS,
      },
      {
        profile: "agent",
        hosts: [`localhost:${allowed.port}`],
        home: join(scratch, "home"),
        writable: [workspace],
        readable: [],
      },
    );
    const saw = (line: string): boolean => stdout.split("\n").includes(line);
    return [
      {
        claim: "code can write in its workspace, and not beside it",
        holds: existsSync(join(workspace, "written")) && !existsSync(join(outside, "written")),
      },
      { claim: "code cannot read your other files", holds: saw("cannot read") },
      {
        claim: "an agent reaches the host that it is allowed, and not another",
        holds: saw(`reached ${allowed.port}`) && saw(`cannot reach ${other.port}`),
      },
    ];
  } finally {
    allowed.server.close();
    other.server.close();
    await removeScratch(scratch);
  }
}
