import { z } from "zod";
import { clearFailures } from "../../store/step-failures.ts";
import { projectOperation, readOperation, Text } from "../operation.ts";
import { run } from "./run.ts";
import { viewStatus } from "./status.ts";
import { worker } from "./worker.ts";

export const engineOperations = {
  status: readOperation({
    input: z.strictObject({}),
    run: (_, project) => viewStatus(project),
  }),

  run,
  worker,

  retry: projectOperation({
    permission: "check",
    remote: { clearance: "private" },
    input: z.strictObject({ subject: Text.optional() }),
    run: ({ subject }, { store }) => clearFailures(store.db, { subject }),
  }),
};
