import { existsSync, readFileSync, writeFileSync } from "node:fs";

const DEFAULTS = { theme: "light", font: "sans" };

export function openSettings(file) {
  const saved = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const values = { ...saved, ...DEFAULTS };
  return {
    get: (name) => values[name],
    select(name, value) {
      if (!(name in DEFAULTS)) throw new Error(`There is no setting called ${name}.`);
      values[name] = value;
      writeFileSync(file, JSON.stringify(values));
    },
  };
}
