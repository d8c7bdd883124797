import { z } from "zod";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { RawRecord } from "../../files/entry.ts";
import type { Shape } from "../../files/shapes/shape.ts";

const LINK = /https?:\/\/[^\s<>"'()[\]]{1,2000}/g;
const UPLOAD = /\/user-attachments\/|\/(?:files|assets)\/\d+\/|user-images\.|\.(?:png|jpe?g|gif|webp|mp4|mov)$/i;
const MOST_ATTACHMENTS = 100;

export const Timestamp = z.iso.datetime({ offset: true });

/** Reads the record as `hearsay import` would, so that both give the same signal. A pull request gives no item. */
export function toItems(shape: Shape, record: RawRecord, scope: string): FeedbackItem[] {
  const readDate = (text: string): string => new Date(text).toISOString();
  const readings = shape.read(record, { source: "github", scope, readDate, replyRoots: new Map() });
  // Links follow a renamed repository, while the scope has to stay.
  return readings.flatMap((item) =>
    "body" in item ? { ...item, source_scope: scope, evidence: listAttachments(item.body) } : [],
  );
}

function listAttachments(body: string): string[] {
  return [...new Set(body.match(LINK))].filter((link) => UPLOAD.test(link)).slice(0, MOST_ATTACHMENTS);
}
