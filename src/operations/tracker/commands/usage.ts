import { forgeActor, permits } from "../../../core/roles.ts";
import { closest } from "../../../core/text.ts";
import type { Command } from "./command.ts";
import { COMMANDS } from "./index.ts";

const WRITER = forgeActor({ forge: "", login: "", isAdmin: false }, []);

function synopsis(name: string, { takes }: Command): string {
  return `\`/hearsay ${name}${takes ? ` ${takes}` : ""}\``;
}

export function usageOf(name: string, command: Command): string {
  const example = command.example ? `\n\nFor example: \`${command.example}\`` : "";
  return `Usage: ${synopsis(name, command)} ${command.does}.${example}`;
}

export function help(): string {
  const rows = Object.entries(COMMANDS).map(([name, command]) => {
    const who = permits(WRITER, command.permission) ? "writers" : "owners";
    return `| ${synopsis(name, command)} | ${command.does} | ${who} |`;
  });
  return [
    "Usage: write a command as the first line of a new comment. Hearsay answers with 👍 once it is done.",
    "",
    "| Command | What it does | For |",
    "|---|---|---|",
    ...rows,
    "| `/hearsay help` | shows this list | writers |",
  ].join("\n");
}

/** It does not repeat the word, which is outside text. */
export function answerUnknown(name: string, url: string): string {
  const meant = name && closest(name, [...Object.keys(COMMANDS), "help"]);
  const guess = meant ? ` Did you mean \`/hearsay ${meant}\`?` : "";
  return `[That comment](${url}) names no command that Hearsay knows.${guess}\n\n${help()}`;
}
