import { useState } from "react";
import { useDraft } from "../../ui/form.tsx";

interface Texts {
  /** The stored text that the person started from. A live update never replaces it. */
  base: string;
  text: string;
}

interface ReplyText extends Texts {
  type(text: string): void;
  rebase(base: string, text: string): void;
}

export function useReplyText(outbox_id: string, stored: string): ReplyText {
  const [draft, setDraft] = useDraft(`reply.${outbox_id}`);
  const [texts, setTexts] = useState<Texts>(() => (draft ? JSON.parse(draft) : { base: stored, text: stored }));
  function rebase(base: string, text: string): void {
    setTexts({ base, text });
    setDraft(base === text ? "" : JSON.stringify({ base, text }));
  }
  return { ...texts, type: (text) => rebase(texts.base, text), rebase };
}
