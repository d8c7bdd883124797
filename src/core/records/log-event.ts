/** What a structured log says in place of a message. It holds ids, numbers and Hearsay's own words, never outside text. */
export interface LogEvent {
  name: string;
  level?: "info" | "warn" | "error";
  fields?: Record<string, string | number | undefined>;
}
