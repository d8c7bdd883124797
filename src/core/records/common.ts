import { z } from "zod";
import { STATES } from "../lifecycle.ts";
import { VERDICTS } from "../verdicts.ts";

/** An instant as `Date.toISOString` writes it, so that text order is time order. */
export const Instant = z.iso.datetime();
export const Status = z.enum(STATES);
export const VerdictSchema = z.enum(VERDICTS);

/** Stands wherever a fact is not known. Nothing is guessed in its place. */
export const UNKNOWN = "unknown";
