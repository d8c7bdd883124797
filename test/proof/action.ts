import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packageFile } from "../../src/system/package-files.ts";

export const read = (...path: string[]) => readFileSync(join(...path), "utf8");
export const action = parse(read(packageFile("action.yml")));
