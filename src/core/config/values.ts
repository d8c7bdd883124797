import { z } from "zod";

export const Text = z.string().trim().min(1, "expected some text");
export const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable, not its value");
export const Host = z
  .string()
  .regex(/^(\*\.)?[\w.-]+(:\d{1,5})?$/, "expected a host or host:port, such as api.example.com");
export const Dollars = z.number().positive("expected more than 0");
export const Address = z.url({ protocol: /^https?$/, error: "expected an http or https address" });

/** For `superRefine`: reports a fault at a key inside the value. */
export function refuseAt(context: z.RefinementCtx, path: PropertyKey[], message: string): void {
  context.addIssue({ code: "custom", path, message });
}
