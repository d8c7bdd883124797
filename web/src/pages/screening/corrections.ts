import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Kind, Relevance } from "../../../../src/core/records/signal.ts";
import { type ApiError, call } from "../../api/client.ts";
import { useToast } from "../../ui/toast.tsx";

export interface Label {
  key: string;
  name: string;
  kind: Kind;
  relevance: Relevance;
}

export const LABELS: readonly Label[] = [
  { key: "b", name: "Bug", kind: "bug_candidate", relevance: "relevant" },
  { key: "r", name: "Request", kind: "feature_request", relevance: "relevant" },
  { key: "q", name: "Question", kind: "question", relevance: "relevant" },
  { key: "o", name: "Other", kind: "other", relevance: "relevant" },
  { key: "n", name: "Noise", kind: "other", relevance: "irrelevant" },
];

interface Corrections {
  /** The signals that were corrected on this visit, the latest last. */
  corrected: string[];
  correct(signal_id: string, label: Label): void;
  undo(): void;
  error: ApiError | null;
}

/** A correction shows at once. Requests are sent one at a time, so that an undo never overtakes what it undoes. */
export function useCorrections(): Corrections {
  const [corrected, setCorrected] = useState<string[]>([]);
  const [error, setError] = useState<ApiError | null>(null);
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const queries = useQueryClient();
  const toast = useToast();
  const forget = (signal_id: string): void => setCorrected((ids) => ids.filter((id) => id !== signal_id));

  function send(request: () => Promise<unknown>, message: string, onFailure?: () => void): void {
    setError(null);
    sending.current = sending.current
      .then(request)
      .then(
        () => toast({ message }),
        (fault: ApiError) => {
          setError(fault);
          onFailure?.();
        },
      )
      .finally(() => void queries.invalidateQueries());
  }
  return {
    corrected,
    error,
    correct(signal_id, { name, kind, relevance }) {
      setCorrected((ids) => [...ids, signal_id]);
      send(
        () => call("signal label", { signal_id, kind, relevance }),
        `Marked as ${name.toLowerCase()}.`,
        () => forget(signal_id),
      );
    },
    undo() {
      const signal_id = corrected.at(-1);
      if (!signal_id) return;
      forget(signal_id);
      send(() => call("signal unlabel", { signal_id }), "The correction is undone.");
    },
  };
}
