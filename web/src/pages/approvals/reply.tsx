import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count, listOf } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useMay } from "../../api/hooks.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Field, Form, useDraft } from "../../ui/form.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, OutsideLink, UntrustedText } from "../../ui/text.tsx";
import { useToast } from "../../ui/toast.tsx";
import { problemPath } from "../problem/problem.ts";
import { Actions, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

type Item = ResultOf<"outbox show">;

function replyTitle({ kind, to }: Item): string {
  if (kind === "status") return `Status of ${to.source_scope}#${to.source_id}`;
  if (kind === "issue") return `New issue for a report by ${to.author}`;
  return `${inWords(kind)} to ${to.author}`;
}

export function replyEntry(item: Item): QueueEntry {
  const { status, by_hand } = item;
  const badges: Partial<Record<Item["status"], ReactNode>> = {
    held: <Badge tone="warn">Held</Badge>,
    failed: <Badge tone="bad">Failed</Badge>,
  };
  return {
    id: item.outbox_id,
    title: replyTitle(item),
    note: item.to.title || item.body,
    badge: badges[status] ?? <Badge>{by_hand ? "By hand" : item.to.source}</Badge>,
    detail: <Reply item={item} />,
  };
}

function whyItWaits({ status, by_hand }: Item): string {
  if (status === "held")
    return "Nobody knows whether this went out. Look at the thread: sending again may post it twice";
  if (status === "failed") return "This was not sent";
  return by_hand
    ? "Hearsay cannot post there. Copy the text, post it yourself, and mark it as sent"
    : "Nothing is sent until you approve it";
}

function Reply({ item }: { item: Item }): ReactNode {
  const { outbox_id, to, status, by_hand } = item;
  const { base, text, type, rebase } = useReplyText(outbox_id, item.body);
  const [isConfirmingDiscard, setConfirmingDiscard] = useState(false);
  const edit = useAct("outbox edit");
  const acts = { approve: useAct("outbox approve"), mark: useAct("outbox mark-sent"), cancel: useAct("outbox cancel") };
  const all = [edit, ...Object.values(acts)];
  const busy = all.some(({ isPending }) => isPending);
  const may = useMay("reply");
  const [onDecided, toast] = [useDecided(), useToast()];
  const isHeld = status === "held";
  const isEdited = !isHeld && text !== base;

  async function save(): Promise<Pick<Item, "body" | "status">> {
    for (const act of all) act.reset();
    if (!isEdited) return { body: base, status };
    const saved = await edit.mutateAsync({ outbox_id, body: text, shown: base, shown_status: status });
    rebase(saved.body, saved.body);
    return saved;
  }
  async function decide(action: keyof typeof acts, message: string): Promise<void> {
    const shown = action === "cancel" ? { body: base, status } : await save();
    await acts[action].mutateAsync({ outbox_ids: [outbox_id], shown: shown.body, shown_status: shown.status });
    rebase(shown.body, shown.body);
    onDecided(message);
  }
  // The error is dropped here, because `Actions` shows it from the mutation.
  const attempt = (work: () => Promise<unknown>) => () => void (may && !busy && work().catch(() => {}));
  const approve = attempt(() => decide("approve", "Approved for sending."));
  const mark = attempt(() => decide("mark", "Marked as sent."));
  async function copy(): Promise<void> {
    // There is no clipboard on a page that is served over plain HTTP from another machine.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    toast({ message: isCopied ? "Copied." : "The browser would not copy it. Select the text, and copy it yourself." });
  }

  return (
    <Form error={edit.error} onSubmit={isHeld || by_hand ? attempt(save) : approve}>
      <Heading
        title={replyTitle(item)}
        why={whyItWaits(item)}
        link={{ href: problemPath(item.cluster_id), name: "Open problem" }}
      />
      <Card title={item.kind === "issue" ? "The report that it quotes" : "Where it goes"}>
        <Facts
          facts={{
            Place: `${to.source} · ${to.source_scope}`,
            Thread: <OutsideLink href={to.source_url}>{to.title || to.source_id}</OutsideLink>,
            Audience: inWords(to.visibility),
            "It will also": listOf(item.effects ?? []),
            Drafted: <Ago at={item.created_at} />,
            Tried: item.tries > 0 && count(item.tries, "time"),
            "No longer true": item.untrue && <UntrustedText text={item.untrue} />,
            "What is known": item.error && <UntrustedText text={item.error} />,
            "Next try": status === "failed" && (item.retry_at ? <Ago at={item.retry_at} /> : "Only if you ask"),
          }}
        />
      </Card>
      {item.body !== base && !busy && (
        <div className="notice warn" role="status">
          <div className="grow stack">
            <strong>Someone has changed the text since you opened it. It now reads:</strong>
            <UntrustedText text={item.body} />
            <div className="row">
              <Button onClick={() => rebase(item.body, item.body)}>Use their text</Button>
              <Button onClick={() => rebase(item.body, text)}>Keep mine</Button>
            </div>
          </div>
        </div>
      )}
      <Field name="body" label="Exact text" hint={isEdited ? "edited, and not saved yet" : undefined}>
        <textarea
          className="reply-text"
          dir="auto"
          required
          readOnly={isHeld || !may || busy}
          value={isHeld ? base : text}
          onChange={(event) => type(event.target.value)}
        />
      </Field>
      <Actions
        needs="reply"
        errors={all.map(({ error }) => error)}
        effect={isConfirmingDiscard ? "This cannot be undone." : undefined}
      >
        {isConfirmingDiscard ? (
          <>
            <Button variant="danger" busy={busy} onClick={attempt(() => decide("cancel", "It will not be sent."))}>
              Never send it
            </Button>
            <Button onClick={() => setConfirmingDiscard(false)}>Keep it</Button>
          </>
        ) : (
          <>
            <Button variant="ghost" onClick={() => setConfirmingDiscard(true)}>
              Discard
            </Button>
            {isEdited && (
              <Button busy={busy} onClick={attempt(() => save().then(() => toast({ message: "Saved." })))}>
                Save
              </Button>
            )}
            {(by_hand || status === "failed") && (
              <Button icon={Copy} onClick={() => void copy()}>
                Copy
              </Button>
            )}
            {(by_hand || status !== "waiting") && (
              <Button variant={by_hand ? "primary" : "plain"} busy={busy} onClick={mark}>
                {isHeld ? "It arrived" : "Mark as sent"}
              </Button>
            )}
            {!by_hand && (
              <Button variant={isHeld ? "plain" : "primary"} busy={busy} onClick={approve}>
                {status === "waiting" ? "Approve and send" : "Send again"}
              </Button>
            )}
          </>
        )}
      </Actions>
    </Form>
  );
}

interface Texts {
  /** The stored text that the person started from. A live update never replaces it. */
  base: string;
  text: string;
}

interface ReplyText extends Texts {
  type(text: string): void;
  rebase(base: string, text: string): void;
}

/** The text being edited, kept as a draft. `rebase` sets both the text and the stored one that it starts from. */
function useReplyText(outbox_id: string, stored: string): ReplyText {
  const [draft, setDraft] = useDraft(`reply.${outbox_id}`);
  const [texts, setTexts] = useState<Texts>(() => (draft ? JSON.parse(draft) : { base: stored, text: stored }));
  function rebase(base: string, text: string): void {
    setTexts({ base, text });
    setDraft(base === text ? "" : JSON.stringify({ base, text }));
  }
  return { ...texts, type: (text) => rebase(texts.base, text), rebase };
}
