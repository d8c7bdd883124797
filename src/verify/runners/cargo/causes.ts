export { buildFailure, findPanicLocation as panicPlace, testFailure } from "./report.ts";
