export * from "./kinds.ts";
export * from "./literals.ts";
export * from "./parse.ts";
export * from "./tree.ts";
