// Runs first inside an agent's network namespace. It offers the gateway's socket on loopback, then starts the agent.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { constants } from "node:os";

const [settings, program, ...args] = process.argv.slice(2);
const { socketPath, proxyPort, localPorts } = JSON.parse(settings);

function join(client, remote) {
  remote.on("error", () => client.destroy());
  client.on("close", () => remote.destroy());
  client.pipe(remote).pipe(client);
}

function listen(port, accept) {
  const server = createServer({ allowHalfOpen: true }, (client) => accept(client.on("error", () => {})));
  return once(server.listen(port, "127.0.0.1"), "listening");
}

/** A model on the machine's own loopback appears on the same port here. */
function forward(client, port) {
  request({ socketPath, method: "CONNECT", path: `localhost:${port}` })
    .on("connect", (_, remote, head) => {
      client.write(head);
      join(client, remote);
    })
    .on("error", () => client.destroy())
    .end();
}

await listen(proxyPort, (client) => join(client, connect({ path: socketPath, allowHalfOpen: true })));
for (const port of localPorts) await listen(port, (client) => forward(client, port));

spawn(program, args, { stdio: "inherit" })
  .on("error", (error) => {
    console.error(`${program}: ${error.code === "ENOENT" ? "not found" : error.message}`);
    process.exit(127);
  })
  .on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
