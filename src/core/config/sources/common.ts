import { z } from "zod";
import { Visibility } from "../../records/signal.ts";
import { Duration } from "../../time/duration.ts";
import { Text, VariableName } from "../values.ts";

export const Repository = z.string().regex(/^[\w.-]+\/[\w.-]+$/, "expected owner/name");
// A bare 19-digit id would lose its last digits as a number, so only safe integers may go unquoted.
export const RemoteId = z.union([Text, z.int().transform(String)], { error: "expected an id in quotes" });

/** The keys of every source. Any key of a source that ends in `_env` is withheld from agents and tests. */
export const everySource = {
  token_env: VariableName.optional(),
  /** Overrides the visibility that the source detects. */
  visibility: Visibility.optional(),
  since: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], { error: "expected a date such as 2026-01-31" })
    .optional(),
  every: Duration.default("5m"),
  sweep_every: Duration.default("1d"),
};

/** The keys of every forge. */
export const everyForge = {
  repo: Repository,
  token_env: VariableName.optional(),
  merge_method: z.enum(["squash", "merge", "rebase"]).default("squash"),
  required_checks: z.array(Text).default([]),
  /** With `forge`, the pull request opens once the proof passes, and is reviewed there. */
  review: z.enum(["hearsay", "forge"]).default("hearsay"),
};
