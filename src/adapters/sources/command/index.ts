import type { CommandSource } from "../../../core/config/sources/command.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { ProcessResult } from "../../../core/ports/program.ts";
import type { Memory, Source, SourceEvent, Surroundings } from "../../../core/ports/source.ts";
import { ok, problem } from "../../../core/records/diagnosis.ts";
import { count, lastLines, oneLine } from "../../../core/text.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { describeEnding, runProcess, shell } from "../../../system/process.ts";
import { redact } from "../../../system/redaction/index.ts";
import type { OutputLine } from "./lines.ts";

const PAGE_SIZE = 500;
/** `runProcess` keeps at least this many characters from the start of the output. */
const MAX_OUTPUT = 16_000_000;
const END = '{"hearsay":"end"}';

interface Outcome {
  hasEnded: boolean;
  faults: string[];
}

/** The operator's own program, for places that Hearsay has no reader for. It gets the whole environment. */
export function commandSource(config: CommandSource, surroundings: Surroundings): Source {
  const { name, token_env } = config;
  const topic = `command ${name}`;
  return {
    source: "command",
    name,
    mayRepeatIds: true,
    read: (memory) => readCommand(config, surroundings, memory),
    channelFor: () => undefined,
    examine: async () =>
      token_env && !surroundings.env[token_env]
        ? [problem(topic, `${token_env} is not set.`, "Set it to the token that the program needs.")]
        : [ok(topic, "It is configured. Only `hearsay collect` runs the program.")],
  };
}

async function* readCommand(
  { name: scope, run, timeout, token_env }: CommandSource,
  { root, env, signal, whyCommandWaits }: Surroundings,
  memory: Memory,
): AsyncGenerator<SourceEvent> {
  const gap = (reason: string, hint: string): SourceEvent => ({ type: "gap", scope, reason, hint });
  const token = token_env && env[token_env];
  if (token_env && !token) return yield gap(`${token_env} is not set.`, "Set it to the token that the program needs.");
  const why = await whyCommandWaits?.(run);
  if (why) return yield gap(`The program was not started: ${why}`, "The cursor stays, so nothing is lost.");

  const { sweep, since = null } = memory;
  const cursor = sweep ? null : ((await memory.cursor(scope)) ?? null);
  const input = `${JSON.stringify({ cursor, since, sweep })}\n`;
  const result = await runProcess({
    argv: shell(run),
    cwd: root,
    env,
    input,
    timeoutMs: milliseconds(timeout),
    signal,
  });
  const isTooLong = result.stdout.length > MAX_OUTPUT;
  const output = isTooLong ? result.stdout.slice(0, result.stdout.lastIndexOf("\n", MAX_OUTPUT) + 1) : result.stdout;
  const { parseOutput } = await import("./lines.ts");
  const { hasEnded, faults } = yield* toPages(parseOutput(output, scope), scope, Date.parse(since ?? ""));

  const hidden = (text: string): Promise<string> => redact(token ? text.replaceAll(token, `[${token_env}]`) : text);
  if (result.exitCode !== 0) {
    const said = oneLine(await hidden(lastErrorLines(result)), 300);
    yield gap(`The program ${describeEnding(result)}${said ? `: ${said}` : "."}`, "Run it by hand to see why.");
  } else if (faults.length > 0) {
    const reason = `The program printed ${count(faults.length, "bad line")}, starting with ${faults[0]}.`;
    yield gap(await hidden(reason), "Mend the program. The cursor stays before that line, so nothing is lost.");
  } else if (isTooLong) {
    const reason = `The program printed more than ${count(MAX_OUTPUT, "character")}.`;
    yield gap(reason, "Have it print cursors as it goes, and collect again for the rest.");
  } else if (hasEnded) yield { type: "complete", scope };
  else yield gap("The program did not say that it had finished.", `Have it print ${END} last.`);
}

function* toPages(statements: Iterable<OutputLine>, scope: string, oldest: number): Generator<SourceEvent, Outcome> {
  const outcome: Outcome = { hasEnded: false, faults: [] };
  const items: FeedbackItem[] = [];
  const page = (rest: object = {}): SourceEvent => ({ type: "page", scope, items: items.splice(0), ...rest });
  for (const statement of statements) {
    outcome.hasEnded = statement.type === "end";
    if (statement.type === "fault") outcome.faults.push(statement.reason);
    if (statement.type === "deleted") yield page({ deleted: [statement.id] });
    // A cursor after a bad line is dropped, so that the next run reads that line again.
    if (statement.type === "cursor" && outcome.faults.length === 0)
      yield page({ cursors: { [scope]: statement.cursor } });
    if (statement.type !== "item") continue;
    const { item } = statement;
    if (!(Date.parse(item.source_updated_at ?? item.created_at ?? "") < oldest)) items.push(item);
    if (items.length === PAGE_SIZE) yield page();
  }
  if (items.length > 0) yield page();
  return outcome;
}

/** The log has stdout too, so lines of JSON are left out: they hold people's feedback. */
function lastErrorLines({ log }: ProcessResult): string {
  return lastLines(log.replace(/^\{.*\n?/gm, ""), 3);
}
