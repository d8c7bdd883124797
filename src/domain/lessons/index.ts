export { readLessons } from "./read.ts";
export { lessonsFor, lessonsForTask } from "./relevant.ts";
