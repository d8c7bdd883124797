import type { InputOf, OperationName } from "../operations/index.ts";
import type { Offer } from "./command.ts";
import { EXIT } from "./exit-codes.ts";
import { buildProgram, type Invocation } from "./program.ts";
import { progressDisplay } from "./terminal/progress.ts";
import { type OutputMode, reportError } from "./terminal/report-error.ts";
import { inertCopy } from "./terminal/style.ts";

/** Runs one command line, such as `["task", "list", "--json"]`, prints its result or error, and returns the exit code. */
export async function runCommandLine(args: string[], signal: AbortSignal): Promise<number> {
  // Read before parsing, because a usage error has to honour them too.
  const mode: OutputMode = { json: args.includes("--json"), debug: args.includes("--debug") };
  let exitCode: number = EXIT.done;
  try {
    await buildProgram(async (invocation) => {
      if (invocation.logFormat === "json") mode.log = (await import("./terminal/json-log.ts")).jsonLog(process.stderr);
      // For the engine that `serve` starts.
      if (mode.log || process.env.HEARSAY_LOG_FORMAT) process.env.HEARSAY_LOG_FORMAT = invocation.logFormat;
      exitCode = await invoke(invocation, mode, signal);
    }).parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    return reportError(error, mode);
  }
}

type Input = Invocation["input"];

/** Asks at the terminal. Returns the input to run the command with again, unless the person declines or cancels. */
async function askToGoOn(question: string, offers: Record<string, Offer>, given: Input): Promise<Input | undefined> {
  const { confirm, isCancel, select } = await import("@clack/prompts");
  if ((await confirm({ message: question, initialValue: false })) !== true) return undefined;
  const input: Input = { ...given, yes: true };
  for (const [name, offer] of Object.entries(offers)) {
    input[name] ??= await select({ message: offer.question, options: offer.choices });
    if (isCancel(input[name])) return undefined;
  }
  return input;
}

async function invoke(invocation: Invocation, mode: OutputMode, signal: AbortSignal): Promise<number> {
  const { spec, input, configFile, mayAsk } = invocation;
  const { perform, Session } = await import("../operations/index.ts");
  const progress = mode.log ?? progressDisplay(process.stderr);
  const options = { cwd: process.cwd(), configFile, signal, progress: progress.show };
  const session = new Session(options);
  try {
    const result = await perform(session, spec.name, input as InputOf<OperationName>);
    progress.clear();
    if (spec.servesStdio) {
      process.stderr.write(`${spec.present(inertCopy(result), input)}\n`);
      await spec.servesStdio(result, options);
      return EXIT.done;
    }
    const toServe = spec.servesHttp?.(result, input);
    const serving = toServe && (await (await import("./commands/serving.ts")).startServing(toServe, options));
    const document = serving ? { ...result, ...serving.address } : (spec.json?.(result) ?? result);
    const text = (): string => [spec.present(inertCopy(result), input), serving?.text].filter(Boolean).join("\n\n");
    process.stdout.write(`${mode.json ? JSON.stringify(document, null, 2) : text()}\n`);
    await serving?.stopped;
    const warnings = spec.warnings?.(inertCopy(result));
    if (warnings && mode.log) mode.log.show({ message: "", event: { name: "incomplete", level: "warn" } });
    else if (warnings) process.stderr.write(`${warnings}\n`);
    await spec.save?.(inertCopy(result), input);
    const question = mayAsk && !mode.json && process.stdin.isTTY && process.stdout.isTTY && spec.confirm?.(result);
    const agreed = question && (await askToGoOn(question, spec.offers ?? {}, input));
    if (agreed) return await invoke({ ...invocation, input: agreed }, mode, signal);
    return spec.exitCode?.(result) ?? EXIT.done;
  } catch (error) {
    progress.clear();
    // Ctrl-C also reaches git, whose failure would hide the real cause.
    throw signal.aborted ? signal.reason : error;
  } finally {
    await session.close();
  }
}
