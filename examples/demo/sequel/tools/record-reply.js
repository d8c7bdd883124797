// Stands in for a forum: a reply is appended to a file, and goes nowhere.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";

const message = readFileSync(0, "utf8");
// The first reply to a store review dies half-way, so that nobody knows whether it went out.
if (JSON.parse(message).source === "reviews" && !existsSync(".hearsay/crashed")) {
  writeFileSync(".hearsay/crashed", "");
  process.kill(process.pid, "SIGKILL");
}
appendFileSync(".hearsay/replies.jsonl", message);
