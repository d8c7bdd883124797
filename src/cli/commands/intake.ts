import type { CommandSpec } from "../command.ts";

export const intakeCommands: CommandSpec[] = [];
