import type { CommandSpec } from "../command.ts";

export const groupingCommands: CommandSpec[] = [];
