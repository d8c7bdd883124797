import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openDatabase } from "./database.js";
import { newJob } from "./export.js";
import { openQueue } from "./queue.js";

const [folder, port] = process.argv.slice(2);
const database = openDatabase(folder);
const queue = openQueue(folder);

async function answer(request) {
  if (request.method !== "POST" || request.url !== "/exports") return [404, { error: "Only POST /exports is here." }];
  const job = newJob(randomUUID(), (await json(request).catch(() => null)) ?? {});
  if (!job) return [400, { error: "`since` must be a date." }];
  database.prepare("INSERT INTO exports (id, state) VALUES (?, 'queued')").run(job.id);
  queue.add(job);
  return [202, { id: job.id }];
}

createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(Number(port), "127.0.0.1", () => console.log(`listening on ${port}`));
