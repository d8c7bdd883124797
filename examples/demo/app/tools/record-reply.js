// Stands in for a forum: a reply is appended to a file, and goes nowhere.
import { appendFileSync, readFileSync } from "node:fs";

appendFileSync(".hearsay/replies.jsonl", readFileSync(0, "utf8"));
