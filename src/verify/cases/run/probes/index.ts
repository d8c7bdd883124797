import type { Probe } from "../../../../core/cases/expectation.ts";
import { probePage } from "../../browser/page.ts";
import { sendRequest } from "../http.ts";
import type { Evidence, Scene } from "../scene.ts";
import { probeCommand } from "./command.ts";
import { probeFile } from "./file.ts";
import { probeSql } from "./sql.ts";

/** Looks once. Throwing means that there is no evidence, and says why. */
export async function observe(scene: Scene, probe: Probe, fired: Evidence, timeoutMs: number): Promise<Evidence> {
  if (probe.trigger) return fired;
  if (probe.run) return probeCommand(scene, probe.run, timeoutMs);
  if (probe.file) return probeFile(scene, probe.file);
  if (probe.http) return sendRequest(scene, probe.http, timeoutMs);
  if (probe.sql) return probeSql(scene, probe.sql, timeoutMs);
  if (probe.page) return probePage(fired, probe.page, timeoutMs);
  throw new Error("the probe is of no known kind");
}
