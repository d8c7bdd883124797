export { parseLesson } from "./format.ts";
export { type Lessons, lessonsFor, lessonsForTask } from "./given.ts";
export { proofOf } from "./proofs.ts";
export { type BrokenLesson, type LessonFiles, type LoadedLesson, lessonFile, readLessons } from "./read.ts";
export { inScope, isPathScope } from "./scope.ts";
export { lessonText } from "./write.ts";
