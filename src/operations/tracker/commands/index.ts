import type { Command } from "./command.ts";

/** Every command but `help`, in the order in which the help lists them. */
export const COMMANDS: Record<string, Command> = {};
