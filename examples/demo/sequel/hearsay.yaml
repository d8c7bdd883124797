checks:
  test: { runner: node, command: node --test }
  required: [node --check src/cli.js]
agents:
  worker: { kind: command, run: node tools/scripted-worker.js } # No reviewer agent: you are the reviewer.
replies: { command: node tools/record-reply.js }
autonomy: { work: ask, merge: ask, reply: ask }
budget: { attempt_usd: 1, daily_usd: 20 }
sandbox: none # The agent is a short script in tools/.
