import { once } from "node:events";
import { connect } from "node:net";
import type { Service } from "../../../core/cases/exercise.ts";
import { oneLine } from "../../../core/text.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { probeCommand, type StartedCommand, startCommand } from "./commands.ts";
import { sendRequest } from "./http.ts";
import { poll, withTimeout } from "./poll.ts";
import type { RunningCase } from "./running-case.ts";
import { expandVariables } from "./variables.ts";

export const READY_DEADLINE = "30s";
const CONNECT_MS = 1000;

/** Returns once the service is ready, and throws if it never is. It is stopped when the case is over. */
export async function startService(
  running: RunningCase,
  { run, ready, name = oneLine(run, 200) }: Service,
): Promise<void> {
  const { deadline = READY_DEADLINE } = ready;
  const port = localPort(running, ready);
  // If the port is taken, the case would test whichever other program is listening there.
  if (port && (await isListening(port))) throw new Error(`the service ${name} needs port ${port}, which is in use`);

  const started = startCommand(running, `service ${name}`, run);
  let exitCode: number | null | undefined;
  void started.ended.then((code) => {
    exitCode = code;
  });
  const isUp = await poll({ deadlineMs: milliseconds(deadline), everyMs: 20, backoff: 1.1 }, (remainingMs) => {
    // One that exits with 0 may have left its server in the background.
    if (exitCode === undefined || exitCode === 0)
      return isReady(running, ready, started, remainingMs).catch(() => false);
    throw new Error(
      `the service ${name} ${exitCode === null ? "was killed" : `exited with code ${exitCode}`} before it was ready`,
    );
  });
  if (!isUp) throw new Error(`the service ${name} was not ready within ${deadline}`);
}

async function isReady(
  running: RunningCase,
  ready: Service["ready"],
  { output }: StartedCommand,
  timeoutMs: number,
): Promise<boolean> {
  if (ready.log) return new RegExp(ready.log, "m").test(output.toString());
  if (ready.run) return (await probeCommand(running, ready.run, timeoutMs)).exitCode === 0;
  if (ready.http) return Number((await sendRequest(running, { url: ready.http }, timeoutMs)).status) < 400;
  return isListening(Number(localPort(running, ready)));
}

function localPort(running: RunningCase, { port, http }: Service["ready"]): number | undefined {
  if (!port) return localPortsIn(expandVariables(running, http ?? ""))[0];
  const number = Number(expandVariables(running, port));
  if (number > 0 && number < 65_536) return number;
  throw new Error(`${port} is not a port; a variable gets one by being listed under ports`);
}

export function localPortsIn(text: string): number[] {
  return [...text.matchAll(/(?:localhost|127\.0\.0\.1|\[::1\]):(\d{2,5})\b/g)].map(([, port]) => Number(port));
}

async function isListening(port: number): Promise<boolean> {
  const sockets = ["127.0.0.1", "::1"].map((host) => connect(port, host).on("error", () => {}));
  const connected = withTimeout(CONNECT_MS, Promise.any(sockets.map((socket) => once(socket, "connect"))));
  const answered = await connected.then(Boolean, () => false);
  for (const socket of sockets) socket.destroy();
  return answered;
}
