import { checkRest } from "../support/github-description.ts";
import { trackerContract } from "./contract.ts";

trackerContract("github", (context, { hub }) => void checkRest(context, hub.exchanges));
trackerContract("gitea");
