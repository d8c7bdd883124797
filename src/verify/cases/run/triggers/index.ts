import type { Trigger } from "../../../../core/cases/exercise.ts";
import { visit } from "../../browser/visit.ts";
import { sendRequest } from "../http.ts";
import type { Evidence, Scene } from "../scene.ts";
import { triggerCommand } from "./command.ts";

/** Sets the case off. Throwing means that it could not run. */
export async function fire(scene: Scene, trigger: Trigger, timeoutMs: number): Promise<Evidence> {
  if (trigger.run) return triggerCommand(scene, trigger.run, timeoutMs);
  if (trigger.http) return sendRequest(scene, trigger.http, timeoutMs);
  if (trigger.browser) return visit(scene, trigger.browser, timeoutMs);
  throw new Error("it is of no known kind");
}
