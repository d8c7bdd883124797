import type { CommandSpec } from "../command.ts";

export const proofCommands: CommandSpec[] = [];
