import { openSettings } from "./settings.js";

// `node src/cli.js theme dark` selects a theme, and `node src/cli.js theme` shows it.
const [name, value] = process.argv.slice(2);
const settings = openSettings(process.env.JOTTER_SETTINGS ?? "settings.json");
if (value) settings.select(name, value);
console.log(settings.get(name));
