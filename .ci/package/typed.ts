import { type Embedder, type Forge, HearsayError, prove, type Source, type Verdict, verify } from "hearsay-harness";

export const verdict: Verdict = (await prove({ base: "main" })).verdict;
export const ids: string[] = (await verify({ all: true })).cases.map(({ id }) => id);
export const hintOf = (error: unknown): string => (error instanceof HearsayError ? error.hint : "");
export type Adapters = [Source, Embedder, Forge["scrutiny" | "mergedPulls"]];

// @ts-expect-error: a verdict is not `any`.
export const wrong: number = (await prove({ base: "main" })).verdict;
// @ts-expect-error: a proof needs its base.
await prove({});
