import type { ConfigOf, DestinationConfig } from "../../core/config/notices.ts";
import type { Destination } from "../../core/ports/destination.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import { discordDestination } from "./discord/index.ts";
import { emailDestination } from "./email/index.ts";
import { slackDestination } from "./slack/index.ts";
import { webhookDestination } from "./webhook/index.ts";

type Kind = DestinationConfig["kind"];
type Adapter<Of extends Kind> = (config: ConfigOf<Of>, surroundings: Surroundings) => Destination;

const ADAPTERS: { [Of in Kind]: Adapter<Of> } = {
  webhook: webhookDestination,
  slack: slackDestination,
  discord: discordDestination,
  email: emailDestination,
};

/** Nothing is read or contacted until a method is called. */
export function createDestination(config: DestinationConfig, surroundings: Surroundings): Destination {
  return (ADAPTERS[config.kind] as Adapter<Kind>)(config, surroundings);
}
