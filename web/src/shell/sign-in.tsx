import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { type ApiError, request } from "../api/client.ts";
import { setToken } from "../api/token.ts";
import { Button } from "../ui/button.tsx";
import { Field, Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { Failure } from "../ui/states.tsx";

/** Takes a sign-in link's code out of the URL and history. It is in the fragment, which no log or referrer sees. */
export function takeLinkCode(): string | undefined {
  const code = new URLSearchParams(location.hash.slice(1)).get("sign-in");
  if (code) history.replaceState(null, "", location.pathname + location.search);
  return code ?? undefined;
}

async function exchangeLinkCode(code: string): Promise<void> {
  const { token }: { token: string } = await (await request("sign-in", { method: "POST" }, code)).json();
  setToken(token);
}

async function tryToken(token: string): Promise<void> {
  await request("whoami", {}, token);
  setToken(token);
}

export function SignIn({ code, onDone }: { code: string | undefined; onDone(): void }): ReactNode {
  const [typed, setTyped] = useState("");
  const { mutate, error, isPending } = useMutation<void, ApiError, () => Promise<void>>({
    mutationFn: (attempt) => attempt(),
    onSettled: onDone,
  });
  useEffect(() => {
    if (code) mutate(() => exchangeLinkCode(code));
  }, [code, mutate]);
  return (
    <main className="sign-in stack">
      <h1 className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Hearsay
      </h1>
      <Card title="Sign in">
        <p className="muted">
          Open the link that <code>hearsay serve</code> printed, or paste a token from <code>hearsay token create</code>
          .
        </p>
        <Form onSubmit={() => mutate(() => tryToken(typed.trim()))}>
          <Field label="Token">
            <input type="password" required value={typed} onChange={(event) => setTyped(event.target.value)} />
          </Field>
          <Failure error={error} />
          <Button type="submit" variant="primary" busy={isPending}>
            Sign in
          </Button>
        </Form>
      </Card>
    </main>
  );
}
