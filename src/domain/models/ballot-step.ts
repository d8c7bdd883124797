import { mayReach, Visibility } from "../../core/records/signal.ts";
import { count } from "../../core/text.ts";
import type { Project } from "../project.ts";
import type { Step } from "../step.ts";
import { modelClearance, modelObstacle } from "./access.ts";
import type { Ballot } from "./ballot.ts";

/** After these, the other steps get a turn. */
const ROUNDS_AT_A_TIME = 20;

/** Signals that wait for `models.screen`. `cleared` holds the visibilities that it may see. */
export interface Queue {
  question: Ballot<string>["question"];
  /** Follows "ask the model", before a number of signals. */
  action: string;
  size(project: Project, cleared: Visibility[]): Promise<number>;
  /** Reads the next few anew, and makes at most one call. False once none is left. */
  advance(project: Project, cleared: Visibility[]): Promise<boolean>;
}

function clearedFor(project: Project): Visibility[] {
  const clearance = modelClearance(project, "screen");
  return Visibility.options.filter((visibility) => clearance && mayReach(visibility, clearance));
}

export function ballotStep({ question, action, size, advance }: Queue): Step {
  const name = `model-${question}`;
  return {
    name,
    role: "collector",
    permission: "collect",
    async survey(project, subject = name) {
      const cleared = clearedFor(project);
      const waiting = subject === name && cleared.length > 0 ? await size(project, cleared) : 0;
      if (waiting === 0) return [];
      const obstacle = await modelObstacle(project, "screen");
      if (obstacle) return [{ subject, ...obstacle.wait }];
      return [{ subject, action: `ask the model ${action} ${count(waiting, "signal")}` }];
    },
    async run(context) {
      const cleared = clearedFor(context);
      const since = context.store.now();
      for (let round = 0; round < ROUNDS_AT_A_TIME; round++) {
        context.signal.throwIfAborted();
        if (!(await advance(context, cleared))) break;
      }
      return tally(context, question, since);
    },
  };
}

/** "The model said: 7 bug_candidate, 2 irrelevant." Nothing, if it was not asked. */
async function tally({ store: { db } }: Project, question: Queue["question"], since: string): Promise<string> {
  const verdicts = await db
    .selectFrom("model_verdicts")
    .select(["verdict", db.fn.countAll().as("total")])
    .where((where) => where.and({ question, standing: "final" }))
    .where("at", ">=", since)
    .where("verdict", "<>", "unasked")
    .groupBy("verdict")
    .orderBy("verdict")
    .execute();
  const said = verdicts.map(({ verdict, total }) => `${total} ${verdict}`);
  return said.length > 0 ? `The model said: ${said.join(", ")}.` : "";
}
