import { expect, test } from "vitest";
import { expectAccessible, openDashboard } from "../support/browser.ts";
import { testProject } from "../support/project.ts";
import { serveProject } from "../support/server.ts";

test("the printed link signs a browser in, once", async (context) => {
  const served = await serveProject(testProject().dir);
  const page = await openDashboard(context, served, { token: null, path: served.link });
  await page.getByRole("navigation").first().waitFor();
  expect(page.url()).toBe(`${served.url}/`);

  const second = await openDashboard(context, served, { token: null, path: served.link });
  await second.getByText("This sign-in link has been used").waitFor();
  await expectAccessible(second);
});
