import { sourceContract } from "./contract.ts";
import { discordWorld, FORUM, TEXT } from "./discord-world.ts";

await sourceContract("A Discord text channel", () => discordWorld(TEXT));
await sourceContract("A Discord forum", () => discordWorld(FORUM));
