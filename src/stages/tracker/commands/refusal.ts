/** Why a command did nothing. The message is posted on the forge, so it holds only Hearsay's own words. */
export class Refusal extends Error {}

/** A command that is written wrongly. Its answer adds the usage, and says nothing about the problem. */
export class Mistake extends Refusal {}

/** It names no reason, since that may be a report which its readers must not know of. */
export const NEEDS_OWNER = "Only an owner of the project may do that here.";
