import { z } from "zod";
import { Risk } from "../records/proposal.ts";
import { isTimeZone } from "../time/calendar.ts";
import { Duration } from "../time/duration.ts";
import { AgentConfig } from "./agents.ts";
import { EmbeddingsConfig } from "./embeddings.ts";
import { LabelMap } from "./labels.ts";
import { ModelsConfig } from "./models.ts";
import { NoticesConfig } from "./notices.ts";
import { ForgeConfig, SourceConfig } from "./sources/index.ts";
import { TrackerSettings } from "./tracker.ts";
import { Dollars, Text } from "./values.ts";

const Switch = z.enum(["auto", "ask", "off"]);
const Autonomy = Switch.default("ask");

const RUNNERS = [
  "javascript",
  "node",
  "vitest",
  "jest",
  "mocha",
  "ava",
  "tape",
  "uvu",
  "node-tap",
  "bun",
  "pytest",
  "go",
  "cargo",
  "ctest",
  "junit",
  "tap",
] as const;
export type RunnerName = (typeof RUNNERS)[number];

const MOST_SUITES = 200;

/** A path or pattern from the repository's root, spelt as git does. The root itself is ".". */
const RepositoryPath = Text.max(500)
  .refine((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path), "expected a path inside the repository, such as packages/api")
  .transform(
    (path) =>
      path
        .split("/")
        .filter((part) => part !== "" && part !== ".")
        .join("/") || ".",
  );

const TestCommand = z.strictObject({
  runner: z.enum(RUNNERS).optional(),
  command: Text.optional(),
  reports: RepositoryPath.optional(),
});

const Suites = z
  .array(
    TestCommand.extend({
      name: Text.optional(),
      cwd: RepositoryPath.default("."),
      paths: z.array(RepositoryPath).min(1).optional(),
      setup: Text.optional(),
    }),
  )
  .min(1)
  .max(MOST_SUITES)
  .refine(
    (suites) => new Set(suites.map(({ name, cwd }) => name ?? cwd)).size === suites.length,
    "expected a different name for each suite; without one, a suite is named after its cwd",
  );

export const Checks = z.strictObject({
  setup: Text.optional(),
  test: TestCommand.optional(),
  suites: Suites.optional(),
  required: z.array(Text).default([]),
  timeout: Duration.default("30m"),
  cases: z.strictObject({ mode: z.enum(["gate", "report"]).default("gate") }).prefault({}),
});
export type Checks = z.infer<typeof Checks>;

const DAYS = "expected a number of days from 1d to 99999d, such as 90d";
const Days = z.string(DAYS).regex(/^[1-9]\d{0,4}d$/, DAYS);

export const MOST_ATTEMPTS = 20;

/** What a model or an agent is held to where the project sets no such limit. Nobody else is held to these. */
export const MODEL_TRIAGE_DEFAULTS = { kinds: ["bug", "feature"], risk: "low", daily: 20 } as const;

/** hearsay.yaml. Every key is optional. */
export const Config = z.strictObject({
  project: z
    .strictObject({
      target: Text.refine((name) => !name.startsWith("-"), "expected a branch name").default("main"),
      timezone: Text.refine(isTimeZone, "expected a time zone such as UTC or Asia/Taipei").default("UTC"),
      /** What users call the product, besides the names in its manifests and repositories. */
      names: z.array(Text.max(100)).max(50).default([]),
    })
    .prefault({}),
  owners: z.array(Text).default([]),
  checks: Checks.prefault({}),
  sources: z.array(SourceConfig).default([]),
  attachments: z.enum(["off", "read"]).default("off"),
  labels: LabelMap.default({}),
  staff: z.array(Text).default([]),
  forge: ForgeConfig.prefault({}),
  agents: z.strictObject({ worker: AgentConfig.optional(), reviewer: AgentConfig.optional() }).prefault({}),
  budget: z
    .strictObject({
      attempts: z.int().min(1).max(MOST_ATTEMPTS).default(3),
      deadline: Duration.default("30m"),
      daily_attempts: z.int().min(1).default(20),
      attempt_usd: Dollars.default(5),
      task_usd: Dollars.optional(),
      daily_usd: Dollars.optional(),
      patch_lines: z.int().min(1).default(1000),
    })
    .prefault({}),
  models: ModelsConfig.prefault({}),
  triage: z
    .strictObject({
      kinds: z
        .array(z.enum(["bug", "feature"]))
        .optional()
        .meta({ default: MODEL_TRIAGE_DEFAULTS.kinds }),
      paths: z.array(RepositoryPath).min(1).optional(),
      risk: Risk.optional().meta({ default: MODEL_TRIAGE_DEFAULTS.risk }),
      attempts: z.int().min(1).max(MOST_ATTEMPTS).optional(),
      daily: z.int().min(1).max(1000).optional().meta({ default: MODEL_TRIAGE_DEFAULTS.daily }),
      top: z.int().min(1).max(200).default(20),
      owner: Text.optional(),
    })
    .prefault({}),
  lessons: z.strictObject({ every: Duration.optional(), drafts: z.int().min(0).max(20).default(3) }).prefault({}),
  release: z
    .strictObject({ tags: Text.default("v*"), prereleases: z.boolean().default(false), install: Text.optional() })
    .prefault({}),
  embeddings: EmbeddingsConfig,
  replies: z.strictObject({ command: Text.optional(), timeout: Duration.default("1m") }).prefault({}),
  notices: NoticesConfig.default([]),
  tracker: TrackerSettings,
  autonomy: z
    .strictObject({
      accept: Autonomy,
      work: Autonomy,
      publish: Autonomy,
      merge: Autonomy,
      reply: Autonomy,
      tracker: Switch.default("off"),
    })
    .prefault({}),
  retention: z.strictObject({ logs: Days.optional(), evidence: Days.optional() }).prefault({}),
  sandbox: z.enum(["auto", "none"]).default("auto"),
  sandbox_paths: z.strictObject({ read: z.array(Text).default([]), write: z.array(Text).default([]) }).prefault({}),
});
export type Config = z.infer<typeof Config>;
