import { fileURLToPath } from "node:url";
import { GRAPH_FILE, writeGraph } from "./routing-graph.mjs";

writeGraph(fileURLToPath(new URL("..", import.meta.url)));
console.log(`Wrote ${GRAPH_FILE}.`);
