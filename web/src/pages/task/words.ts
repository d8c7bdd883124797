import type { ResultOf } from "../../api/client.ts";

export type TaskView = ResultOf<"task show">;

/** `agent:worker` is "The worker agent". */
export function who(actor: string): string {
  if (actor === "hearsay") return "Hearsay";
  return actor.replace(/^agent:(.+)/, "The $1 agent");
}

export function sentence(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase()).replace(/[^.!?]$/, "$&.");
}
