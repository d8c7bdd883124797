/** A live case whose probe prints the file `from`, and expects "done". */
export function caseFile(id: string, changes: object = {}, from = "state.txt") {
  const definition = {
    id,
    priority: "P0",
    status: "live",
    admitted: { by: "maintainer", on: "2026-10-20" },
    covers: ["src/**"],
    trigger: { run: "true" },
    expects: [{ target: "state", probe: { run: `cat ${from}` }, assert: { equals: "done" } }],
    ...changes,
  };
  return { [`hearsay/cases/${id}.yaml`]: JSON.stringify(definition, null, 2) };
}
