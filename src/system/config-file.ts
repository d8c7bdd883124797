import { readFile } from "node:fs/promises";
import { z } from "zod";
import { Config } from "../core/config/config.ts";
import { codeOf, ignoreHearsayError, invalid, messageOf } from "../core/errors.ts";
import { parseYaml, type YamlMap } from "./yaml.ts";

export const CONFIG_FILE = "hearsay.yaml";
export const DATA_FOLDER = ".hearsay";

const AnyKeys = z.record(z.string(), z.unknown());

export function parseConfig(name: string, content: string | Uint8Array): Config {
  return parseYaml(Config, { name, content, errorCode: "invalid_config" });
}

/** The keys as they are written: unchecked, and without defaults. */
export function parseConfigKeys(name: string, content: string | Uint8Array): YamlMap {
  return parseYaml(AnyKeys, { name, content, errorCode: "invalid_config" });
}

/** Undefined if the text is not YAML. */
export function tryConfigKeys(content: string | Uint8Array): YamlMap | undefined {
  try {
    return parseConfigKeys(CONFIG_FILE, content);
  } catch (error) {
    return ignoreHearsayError(error);
  }
}

/** Undefined if the file is missing and may be. */
export function readConfigFile(path: string, name: string, mustExist = false): Promise<Buffer | undefined> {
  return readFile(path).catch((error: unknown) => {
    if (codeOf(error) === "ENOENT" && !mustExist) return undefined;
    throw invalid(
      "invalid_config",
      `${name} cannot be read: ${messageOf(error)}`,
      "Check the file's path and permissions.",
    );
  });
}
