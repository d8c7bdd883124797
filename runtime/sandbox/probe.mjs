// Run inside the sandbox by `hearsay doctor`. It tries the files and loopback ports that it is given, and says what worked.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { connect } from "node:net";

const { outside, ports } = JSON.parse(readFileSync(0, "utf8"));
const works = (attempt) =>
  attempt.then(
    () => true,
    () => false,
  );

await works(writeFile("written", ""));
await works(writeFile(`${outside}/written`, ""));
console.log((await works(readFile(`${outside}/secret`))) ? "read" : "cannot read");
for (const port of ports) {
  const socket = connect(port, "127.0.0.1");
  console.log(`${(await works(once(socket, "data"))) ? "reached" : "cannot reach"} ${port}`);
  socket.destroy();
}
