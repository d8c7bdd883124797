import { type ToolSpec, tool } from "../tool.ts";

export const lessonTools: ToolSpec[] = [
  tool({
    operation: "lesson list",
    description:
      "List the rules that this project has learnt from its mistakes. Read them before you write or review a patch.",
    fields: { limit: "How many to return." },
  }),
  tool({
    operation: "lesson show",
    description: "Read one lesson, with the mistakes behind it and the check that enforces it.",
    fields: { lesson_id: "The lesson's id." },
  }),
];
