import type { ToolSpec } from "../tool.ts";
import { checkTools } from "./checks.ts";
import { lessonTools } from "./lessons.ts";
import { problemTools } from "./problems.ts";
import { taskTools } from "./tasks.ts";

/** Merging, replying, waiving and approving a proposal are absent on purpose: they are for people, whatever the role. */
export const TOOLS: readonly ToolSpec[] = [...problemTools, ...taskTools, ...checkTools, ...lessonTools];
