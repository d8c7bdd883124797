import { z } from "zod";
import type { ConfigOf } from "../../../core/config/agents.ts";

/** The error with which an agent asks for `authenticate`. */
export const AUTH_REQUIRED = -32000;

export type SignIn = Pick<ConfigOf<"acp">, "auth_method" | "env" | "login_files">;

const Method = z.looseObject({ id: z.string(), type: z.string().nullish() });
const Greeting = z.object({ authMethods: z.array(z.unknown()) });
const WithDefault = z.object({ _meta: z.object({ defaultAuthMethodId: z.string() }) });
type Method = z.infer<typeof Method>;

/** The ways to sign in that an agent's reply to `initialize` offers. One of the type `terminal` needs a person. */
export function listAuthMethods(greeting: unknown): Method[] {
  const offered = Greeting.safeParse(greeting).data?.authMethods ?? [];
  return offered.flatMap((each) => Method.safeParse(each).data ?? []).filter(({ type }) => type !== "terminal");
}

/**
 * The method that fits the credentials that the agent was given. The protocol does not say what a method needs, so this
 * goes by its words. A wrong guess could wait for a browser, so with no good sign there is no choice.
 */
export function chooseAuthMethod(greeting: unknown, { env, login_files }: SignIn): string | undefined {
  const methods = listAuthMethods(greeting);
  const takesKey = ({ id, type }: Method): boolean => type === "env_var" || /key/i.test(id);
  const mentionsVariable = (method: Method): boolean =>
    env.some((name) => JSON.stringify(method).split(/\W+/).includes(name) || method.id === toMethodId(name));
  const preferred = WithDefault.safeParse(greeting).data?._meta.defaultAuthMethodId;
  const chosen =
    methods.find(mentionsVariable) ??
    methods.find((method) => env.length > 0 && takesKey(method)) ??
    methods.find(({ id }) => id === preferred) ??
    methods.find((method) => login_files.length > 0 && !takesKey(method)) ??
    (methods.length === 1 ? methods[0] : undefined);
  return chosen?.id;
}

/** Such as `openai-api-key` for OPENAI_API_KEY. */
function toMethodId(variable: string): string {
  return variable.toLowerCase().replaceAll("_", "-");
}
