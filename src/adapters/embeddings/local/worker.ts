import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { loadEncoder } from "./encoder.ts";

// A thread of `workerPool`: it answers each text with its vector, and ends at null.
if (parentPort) {
  const encode = await loadEncoder(workerData);
  for await (const [text] of on(parentPort, "message")) {
    if (text === null) break;
    parentPort.postMessage(await encode(text));
  }
  parentPort.close();
}
