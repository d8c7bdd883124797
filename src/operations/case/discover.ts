import { z } from "zod";
import { codeOf } from "../../core/errors.ts";
import { type Discovery, discoverCases } from "../../stages/cases/discover/index.ts";
import { operation } from "../operation.ts";

export const discoverOperations = {
  "case discover": operation({
    permission: "check",
    remote: false,
    input: z.strictObject({ files: z.array(z.string().min(1)).default([]) }),
    async run({ files }, session): Promise<Discovery> {
      const { root } = await session.settings();
      const project = await session.project().catch((error: unknown) => {
        if (codeOf(error) !== "no_project") throw error;
      });
      return discoverCases(files, { root, cwd: session.cwd, signal: session.signal }, project?.store);
    },
  }),
};
