export { classifyPending, screeningStep } from "./classify.ts";
export { forgetSignals } from "./forget.ts";
export { importFiles } from "./import-files.ts";
export { correctSignal, withdrawCorrection } from "./labels.ts";
export { storeItems } from "./store-items.ts";
