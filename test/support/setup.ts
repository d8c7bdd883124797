import { afterAll } from "vitest";
import { runCleanUps } from "./clean-up.ts";
import "./git-through-launcher.ts";

afterAll(runCleanUps);
