import { sendNoticesNow } from "../../src/engine/notices/run.ts";
import { perform } from "../../src/operations/index.ts";
import { type TestProject, testProject } from "../support/project.ts";
import { hook, report, WEBHOOK } from "./support.ts";

export const THEME = report("1", "Theme resets after a restart");
export const PRINT = report("2", "Printing cuts off the last line");
export const HOLE = report("3", "SQL injection vulnerability in the zebrafish login form");

/** A project with these reports and destinations, whose calls share one session. */
export async function setUp(rows: object[], notices: object[] = [WEBHOOK]) {
  const receiver = await hook();
  const project = testProject({ notices });
  if (rows.length > 0) await project.importRows(rows);
  const session = project.session();
  const opened = await session.project();
  const call: TestProject["call"] = (name, input) => perform(session, name, input);
  const idOf = async (row: { title: string }) =>
    String((await call("cluster list", {})).find(({ title }) => title === row.title)?.cluster_id);
  return {
    ...project,
    ...{ receiver, opened, call, idOf },
    add: (row: { title: string }) => project.importRows([row]).then(() => idOf(row)),
    reject: (cluster_id: string) => call("triage", { cluster_id, decision: "reject", reason: "Out of scope" }),
    run: () => call("run", { once: true }),
    /** Only the end of a run, which costs far less. */
    send: () => sendNoticesNow(opened, () => {}),
  };
}
