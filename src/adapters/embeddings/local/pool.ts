import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { blocked, messageOf } from "../../../core/errors.ts";
import type { Embedder } from "../../../core/ports/embedder.ts";
import { packageFile } from "../../../system/package-files.ts";

/** Each thread holds its own copy of the model, so another starts only when there is enough to do. */
const MOST_THREADS = 4;
const TEXTS_PER_THREAD = 64;

export interface WorkerSetup {
  folder: string;
  /** The project, which may have installed the native runtime. */
  root: string;
}

interface Thread {
  worker: Worker;
  /** Aborts when the thread fails or ends, even between two texts. */
  ended: AbortController;
}

/** Runs a model in threads, so that leases are renewed and Ctrl-C is heard meanwhile. One call at a time. */
export function workerPool(
  setup: WorkerSetup,
  interrupted: AbortSignal,
  hint: string,
): Pick<Embedder, "embed" | "close"> {
  const threads: Thread[] = [];
  const close = async (): Promise<void> => void (await Promise.all(threads.splice(0).map(stop)));

  async function embed(texts: string[]): Promise<Float32Array[]> {
    const wanted = Math.min(MOST_THREADS, availableParallelism(), Math.ceil(texts.length / TEXTS_PER_THREAD));
    while (threads.length < wanted) threads.push(start(setup));
    const vectors: Float32Array[] = [];
    const queue = texts.entries();
    const drain = async ({ worker, ended }: Thread): Promise<void> => {
      const signal = AbortSignal.any([interrupted, ended.signal]);
      for (const [index, text] of queue) {
        worker.postMessage(text);
        [vectors[index]] = await once(worker, "message", { signal });
      }
    };
    try {
      await Promise.all(threads.map(drain));
      return vectors;
    } catch (error) {
      await close();
      interrupted.throwIfAborted();
      const reason = messageOf(error instanceof Error && error.name === "AbortError" ? error.cause : error);
      throw blocked("model_unusable", `The model in ${setup.folder} cannot be run: ${reason.slice(0, 300)}.`, hint);
    }
  }
  return { embed, close };
}

function start(setup: WorkerSetup): Thread {
  const worker = new Worker(packageFile("dist/embedding-worker.mjs"), { workerData: setup, execArgv: [] });
  const ended = new AbortController();
  worker.on("error", (error) => ended.abort(error));
  worker.on("exit", () => ended.abort(new Error("its thread ended")));
  return { worker, ended };
}

/** The thread ends by itself after its current text: terminating it inside native code can abort the process. */
async function stop({ worker, ended }: Thread): Promise<void> {
  if (ended.signal.aborted) return;
  worker.postMessage(null);
  await once(ended.signal, "abort");
}
