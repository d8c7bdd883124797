export { classifyPending, screeningStep } from "./classify.ts";
export { importFiles } from "./import-files.ts";
export { storeItems } from "./store-items.ts";
