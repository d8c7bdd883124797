// A script, not a model: it approves a proven patch that stays inside src/ and test/.
import { readFileSync } from "node:fs";

const { task } = JSON.parse(readFileSync(0, "utf8"));
const files = [...task.diff.matchAll(/^\+\+\+ b\/(.+)$/gm)].map(([, file]) => file);
const findings = [
  ...files.filter((file) => !/^(src|test)\//.test(file)).map((file) => ({ file, message: "Outside the contract." })),
  ...task.proof.suspicions.map(({ message }) => ({ message })),
];
console.log(JSON.stringify({ verdict: findings.length === 0 ? "approve" : "request_changes", findings, cost_usd: 0 }));
