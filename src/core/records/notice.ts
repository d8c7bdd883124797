/** One message to one destination. A webhook gets it as it is, so receivers rely on these fields. */
export interface Notice {
  /** The same on every try. */
  id: string;
  type: "waiting" | "digest" | "test";
  timestamp: string;
  project: string;
  /** One line in Hearsay's own words, such as "1 patch to review and 2 problems to decide on". */
  summary: string;
  urgent: boolean;
  sections: NoticeSection[];
  /** A last line in Hearsay's own words. */
  note: string | null;
}

export interface NoticeSection {
  kind: string;
  heading: string;
  /** It may be more than are listed. */
  count: number;
  items: NoticeItem[];
}

export interface NoticeItem {
  /** The id of a problem, task or reply, or the key of a source. */
  subject: string | null;
  /** Someone else's text. Null if it is above the destination's clearance. */
  title: string | null;
  /** It may quote someone else's text. Null if it is above the destination's clearance. */
  why: string | null;
  url: string | null;
  /** For a shell, or for a comment at `url` if it starts with a slash. */
  command: string | null;
}

/** What the store keeps of a notice. It holds nobody's text, since each try is worded from the records as they are then. */
export interface NoticeRecord extends Pick<Notice, "type" | "summary"> {
  notice_id: string;
  destination: string;
  /**
   * `sending` lasts for as long as nobody knows whether a try arrived, and `held` is such a notice that is not sent
   * again. `withdrawn` means that all it said was settled before a try succeeded.
   */
  status: "sending" | "sent" | "failed" | "held" | "withdrawn";
  subjects: string[];
  tries: number;
  error: string | null;
  /** Until when the service has asked to be left alone. */
  not_before: string | null;
  created_at: string;
  sent_at: string | null;
}
