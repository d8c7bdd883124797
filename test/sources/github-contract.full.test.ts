import { sourceContract } from "./contract.ts";
import { githubWorld } from "./github-world.ts";

await sourceContract("GitHub issues", () => githubWorld());
await sourceContract("GitHub discussions", () => githubWorld({ threads: "discussions" }));
