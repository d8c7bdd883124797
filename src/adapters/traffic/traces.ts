import { invalid } from "../../core/errors.ts";
import { append } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import { type RawRecord, toRecord, toRecords } from "../files/entry.ts";
import type { Findings, Use } from "./findings.ts";
import { readSpan, type Span } from "./spans.ts";
import { toArray } from "./values.ts";

const MAX_SPANS = 1_000_000;

function findResourceSpans(record: RawRecord): unknown {
  return record.resourceSpans ?? record.resource_spans ?? record.batches;
}

export function isOtlp(record: RawRecord): boolean {
  return Array.isArray(findResourceSpans(record));
}

/** Spans from every file of a run, since each service exports its own part of a trace. */
export class Traces {
  readonly #spans = new Map<string, { span: Span; findings: Findings }>();

  add(record: RawRecord, place: string, findings: Findings): void {
    const spans = toRecords(findResourceSpans(record))
      .flatMap((resource) =>
        toRecords(resource.scopeSpans ?? resource.scope_spans ?? resource.instrumentationLibrarySpans),
      )
      .flatMap((scope) => toArray(scope.spans));
    for (const [index, raw] of spans.entries()) {
      const span = readSpan(toRecord(raw));
      if (span) this.#spans.set(span.id, { span, findings });
      else findings.reject(`${place} span ${index + 1}`, "the span has no traceId or no spanId");
    }
    if (this.#spans.size > MAX_SPANS) {
      const hint = "Export a shorter period.";
      throw invalid("too_many_spans", `The traces hold more than ${count(MAX_SPANS, "span")}.`, hint);
    }
  }

  /** Reports each entry point's use, with all that followed from it. */
  finish(): void {
    const effects = new Map<string, Span[]>();
    for (const { span } of this.#spans.values()) {
      for (const cause of span.causes) append(effects, cause, span);
    }
    const following = (starts: readonly Span[]): Set<Span> => {
      const reached = new Set(starts.flatMap(({ id }) => effects.get(id) ?? []));
      for (const { id } of reached) for (const effect of effects.get(id) ?? []) reached.add(effect);
      return reached;
    };
    const all = [...this.#spans.values()];
    const inner = following(all.map(({ span }) => span).filter(({ entry }) => entry));
    for (const { span, findings } of all) {
      if (span.entry && !inner.has(span)) findings.use(summarizeTrace(span, span.entry, [...following([span])]));
    }
  }
}

function summarizeTrace(start: Span, entry: Use, later: readonly Span[]): Use {
  return {
    ...entry,
    // A worker may fail long after the request was answered.
    failed: entry.failed || start.failed || later.some(({ failed, hop }) => failed && hop !== undefined),
    writes: [...new Set([start, ...later].flatMap(({ write }) => write ?? []))],
    hops: [...new Set(later.flatMap(({ hop }) => hop ?? []))],
  };
}
