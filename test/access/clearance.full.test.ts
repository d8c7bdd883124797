import { expect, test } from "vitest";
import { describeTool } from "../../src/mcp/catalogue.ts";
import { TOOLS } from "../../src/mcp/tools/index.ts";
import { overHttp } from "../mcp/support.ts";
import { serveProject } from "../support/server.ts";
import { type Answer, expectNoLeaks } from "./leaks.ts";
import { plantedProject } from "./planted.ts";

test("no route, CSV page or MCP tool gives a token what is narrower than its clearance", async () => {
  const planted = await plantedProject();
  const server = await serveProject(planted.dir);
  const holders = await expectNoLeaks(planted, async (clearance, reads) => {
    const token = await server.token("owner", clearance);
    const answers: Answer[] = [];
    async function note(read: string, input: object, response: Response) {
      const text = await response.text();
      expect([200, 403, 404, 409], `${read}: ${text}`).toContain(response.status);
      answers.push({ read, input, text });
    }
    await note("/metrics", {}, await fetch(`${server.url}/metrics`, { headers: { Authorization: `Bearer ${token}` } }));
    const agent = await overHttp(server.url, token);
    for (const { name, paging, inputs } of reads) {
      for (const input of [...inputs, ...(paging ? [{ ...inputs[0], format: "csv" }] : [])])
        await note(name, input, await server.call(token, name.replace(" ", "/"), input));
      for (const tool of TOOLS.filter(({ operation }) => operation === name))
        for (const input of inputs) {
          const fields = Object.fromEntries(Object.entries(input).filter(([field]) => field in tool.fields));
          const read = describeTool(tool).name;
          answers.push({ read: `mcp ${read}`, input, text: (await agent.raw(read, fields)).text });
        }
    }
    return answers;
  });
  expect(holders).toEqual(expect.arrayContaining(["mcp search", "mcp signal_show", "mcp task_show"]));
});
