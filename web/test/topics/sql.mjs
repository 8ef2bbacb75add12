// The SQL page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { h100, recorded } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, button, link, region, shows, visit, visitNew } from "../walk.mjs";

export default {
  "SQL runs its examples, reports mistakes and downloads safe CSV": () =>
    visit(at({ page: "sql" }), async (page, errors) => {
      const examples = page.getByLabel("Examples");
      await examples.waitFor();
      assert.ok((await examples.locator("option").count()) > 5);
      await examples.selectOption({ index: 2 });
      await shows(region(page, "rows in"), h100);
      await audit(page);

      const editor = page.getByRole("textbox", { name: "SQL" });
      await editor.fill("SELECT DISTINCT '=1+1, \"β\" #%' AS sum, -2.5 AS x, 'a;=1' AS y, ");
      await page.locator(".schema summary").first().click();
      await button(page, "benchmark").click();
      await page.keyboard.type(" FROM results ORDER BY 4");
      await page.keyboard.press("Control+Enter");
      await region(page, "2 rows").waitFor();
      await page.reload();
      const [file] = await Promise.all([
        page.waitForEvent("download"),
        button(page, "Download CSV").click(),
      ]);
      const start = '"\'=1+1, ""β"" #%",-2.5,"a;=1"';
      assert.equal(
        await readFile(await file.path(), "utf8"),
        `\ufeffsum,x,y,benchmark\r\n${start},rle_encode\r\n${start},three_way_partition\r\n`,
      );
      await editor.fill("SELECT nothing_known FROM results");
      await button(page, "Run").click();
      await shows(page.getByRole("alert"), "no such column");
      assert.match(errors.pop(), /status of 4/);
    }),

  "a typed query survives Back, and large integers keep their digits": () =>
    visit(at({ page: "sql" }), async (page) => {
      const editor = page.getByRole("textbox", { name: "SQL" });
      const query =
        "SELECT 9007199254740993 AS a, -9223372036854775807 AS b, 0.1 AS c, '\",12345678901234567' AS d";
      await editor.fill(query);
      await link(page.getByRole("navigation"), "Overview").click();
      await page.goBack();
      await button(page, "Run").click();
      const [file] = await Promise.all([
        page.waitForEvent("download"),
        button(page, "Download CSV").click(),
      ]);
      assert.equal(
        await readFile(await file.path(), "utf8"),
        '\ufeffa,b,c,d\r\n9007199254740993,-9223372036854775807,0.1,""",12345678901234567"\r\n',
      );
      await editor.fill("SELECT 'not run yet'");
      await page.getByLabel("Examples").selectOption({ index: 1 });
      await region(page, "rows in").waitFor();
      await page.goBack();
      await region(page, "1 row in").waitFor();
      assert.equal(await editor.inputValue(), "SELECT 'not run yet'");
    }),

  "every example finds something in the demo's history": () =>
    visitNew(recorded(/./), { query: { page: "sql" } }, async (page, server) => {
      const options = page.getByLabel("Examples").locator("option");
      await options.nth(1).waitFor({ state: "attached" });
      for (const sql of (await options.evaluateAll((all) => all.map(({ value }) => value))).slice(
        1,
      ))
        assert.ok(server.command(["query", "--csv", sql]).trim().includes("\n"), sql);
    }),
};
