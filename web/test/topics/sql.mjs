// The SQL page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { h100 } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, button, region, shows, visit } from "../walk.mjs";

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
};
