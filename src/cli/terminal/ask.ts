import type { Offer } from "../command.ts";

type Input = Record<string, unknown>;

/** Asks at the terminal. Returns the input to run the command with again, unless the person declines or cancels. */
export async function askToGoOn(
  question: string,
  offers: Record<string, Offer>,
  given: Input,
): Promise<Input | undefined> {
  const { confirm, isCancel, select } = await import("@clack/prompts");
  if ((await confirm({ message: question, initialValue: false })) !== true) return undefined;
  const input: Input = { ...given, yes: true };
  for (const [name, offer] of Object.entries(offers)) {
    input[name] ??= await select({ message: offer.question, options: offer.choices });
    if (isCancel(input[name])) return undefined;
  }
  return input;
}
