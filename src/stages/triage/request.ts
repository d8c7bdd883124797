import type { Assessment, Choice, Decision } from "../../core/records/decision.ts";
import type { Contract, Platform } from "../../core/records/task.ts";
import type { Duration } from "../../core/time/duration.ts";

/** What a triager says. Whatever is left out gets a default, or is recorded as unknown. */
export interface TriageRequest {
  cluster_id: string;
  decision: Choice;
  reason: string;
  /** The state tags that the triager saw. A problem that has moved since is refused. */
  seen?: string | string[];

  reproduced: string[];
  inference: string[];
  alternative: string[];
  gap: string[];
  product_fit?: string;
  impact?: string;
  risk?: string;
  cost?: string;
  steps?: string;
  outcome?: string;
  experiment?: string;
  stop_when?: string;

  review_on?: string;
  review_at_people?: number;
  review_at_release?: string;
  review_when?: string;
  owner?: string;
  question?: string;

  acceptance: string[];
  exclude: string[];
  kind?: Contract["kind"];
  goal?: string;
  platform: Platform;
  environment?: string;
  attempts?: number;
  deadline?: Duration;
  rollback?: string;
}

/** What code adds to a request that a model wrote. */
export interface Drafting {
  by: NonNullable<Assessment["drafted"]>;
  links: string[];
  lessons: Decision["lessons"];
  delegated?: Contract["delegated"];
}
