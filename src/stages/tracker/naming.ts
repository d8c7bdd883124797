import { mayReach, type Signal } from "../../core/records/signal.ts";

/** An issue or a pull request, as far as it takes to say who may hear of it, and by what name. */
export type Numbered = Pick<Signal, "source" | "source_scope" | "source_url" | "visibility"> & { number: number };

type Placed = Pick<Numbered, "source" | "source_scope">;

export function isSameRepository(one: Placed, other: Placed): boolean {
  return one.source === other.source && one.source_scope === other.source_scope;
}

/** Whether everyone who reads `issue` may know of `other`. Two private repositories can have different readers. */
export function mayMention(issue: Numbered, other: Numbered): boolean {
  return mayReach(other.visibility, isSameRepository(issue, other) ? issue.visibility : "public");
}

/** How a comment on `issue` refers to `other`, if it may. */
export function mention(issue: Numbered, other: Numbered): string | undefined {
  if (!mayMention(issue, other)) return undefined;
  return isSameRepository(issue, other) ? `#${other.number}` : linkTo(other);
}

/** An imported row can give any text as its link. */
export function linkTo({ source_url }: Pick<Numbered, "source_url">): string | undefined {
  return source_url && /^https?:\/\/[\w.:/?=&%#~+-]+$/.test(source_url) ? source_url : undefined;
}

/** Such as `acme/app#12`, for the operator. */
export function fullName({ source_scope, number }: Pick<Numbered, "source_scope" | "number">): string {
  return `${source_scope}#${number}`;
}
