// Loaded first in each of AVA's threads or processes.
const { isMainThread, workerData } = require("node:worker_threads");

const file = workerData?.options?.file;
// A loader's hooks, as tsx has them, run in a thread of their own.
if (process.env.HEARSAY_RUN && (file || isMainThread)) {
  require("../javascript/guard-worker.cjs")(__filename, () => file ?? fileOfProcess());
}

/** A process is told its file only after it has started. */
function fileOfProcess() {
  const options = Object.keys(require.cache).find((path) => /\/lib\/worker\/options\.c?js$/.test(path));
  return options ? require(options).get().file : "";
}
