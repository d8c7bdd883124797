import { readFileSync } from "node:fs";

export const POM = readFileSync(new URL("maven/pom.xml", import.meta.url), "utf8");
