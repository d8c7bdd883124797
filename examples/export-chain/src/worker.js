import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openDatabase } from "./database.js";
import { ordersFor, toCsv } from "./export.js";
import { ORDERS } from "./orders.js";
import { openQueue } from "./queue.js";

const [folder] = process.argv.slice(2);
const database = openDatabase(folder);
const queue = openQueue(folder);

function runExport(job) {
  const orders = ordersFor(job, ORDERS);
  writeFileSync(join(folder, `${job.id}.csv`), toCsv(orders));
  database.prepare("UPDATE exports SET state = 'done', orders = ? WHERE id = ?").run(orders.length, job.id);
}

setInterval(() => queue.drain(runExport), 200);
console.log("waiting for jobs");
