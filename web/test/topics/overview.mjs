// The devices' tiles, the cards and the search.
import assert from "node:assert/strict";
import { a100, history, nights, result, run, sha, short, untimed } from "../fixtures.mjs";
import { defaultColor, forge, home, shared } from "../site.mjs";
import {
  audit,
  cards,
  choose,
  comeBack,
  draws,
  hasCount,
  link,
  region,
  row,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

export default {
  "one click leads from the overview to the commit and the policy field": () =>
    visit(home, async (page) => {
      const tile = page.getByRole("listitem").filter({ hasText: a100 }).first();
      assert.match(
        await tile.innerText(),
        /2 hours ago.*6\s+regressions\s+1\s+failure\s+0\s+outpaced/s,
      );
      const card = cards(page).filter({ hasText: "Use one stage for 16-bit keys" });
      assert.match(await card.innerText(), /12 slower.*cause: policy.*lookahead.stages: 3 → 1/s);
      await hasCount(card.locator(".sparkline"), 3);
      await shows(cards(page).first(), "wrong output");
      await shows(page.locator("article.provisional"), "provisional");
      await audit(page);

      await link(card, /Elements=2\^28/).click();
      await shows(page, "Use one stage for 16-bit keys");
      assert.match(await row(region(page, "What differs"), "stages").innerText(), /stages\s+3\s+1/);
      await hasCount(page.locator(".distributions .side"), 2);
      assert.equal(
        await link(page, "Commit range").getAttribute("href"),
        `${forge}/compare/${sha(11)}...${sha(12)}`,
      );
      await shows(
        region(page, "Reproduce"),
        /warpwatch-bench -- -b rle_encode -a T=I16 -a Elements=268435456 --policy \w+ -d gpu/,
      );
      await draws(page, defaultColor);
      await audit(page);
    }),

  "a commit that only ends a range is not named as the cause": () => {
    const runs = [1, 2, 3, 4, 5, 6, 10, 11, 12].map((night) =>
      run(night, [result("default", night < 7 ? 5000 : 9000)], {
        ancestors: [1, 2, 3, 4].map((back) => sha(night - back)),
      }),
    );
    return visitNew(runs, {}, async (page) => {
      const origin = `Among the 4 commits up to ${short(10)} Night 10`;
      await cards(page).getByRole("heading", { name: origin }).waitFor();
      await link(cards(page), "rle_encode").click();
      await shows(page.locator(".subject"), origin);
    });
  },

  "a sparkline shows the level before a step, also if an earlier one lasted longer": () => {
    const level = (night) => (night > 16 || night < 11 ? 5000 : 4000);
    const runs = history(1, 22, (night) => [result("default", level(night))]);
    return visitNew(runs, {}, async (page) => {
      const line = await page.locator(".sparkline .before").getAttribute("d");
      const heights = [...line.matchAll(/ ([\d.]+)/g)].map(([, y]) => Math.round(y));
      assert.deepEqual([heights[0], heights.at(-1)], [4, 26]);
    });
  },

  "the overview is searched and filtered, and Back undoes that": () =>
    visit(home, async (page) => {
      await hasCount(cards(page), 4);
      await choose(page, "Kind", "Outpaced default");
      await shows(cards(page).first(), "behind lookahead");
      await page.goBack();
      await hasCount(cards(page), 4);
      await page.keyboard.press("/");
      await page.keyboard.type("rle 2^28 a100");
      await hasCount(cards(page), 1);
      await shows(cards(page), "2 slower");
      await page.getByRole("searchbox").fill("lookahead.stages");
      await shows(cards(page), "12 slower");
      await page.getByRole("searchbox").fill("wrong output");
      await shows(cards(page), "1 failing");
      const [{ id }] = JSON.parse(
        shared.command(["changes", "--commit", sha(12), "--json"]),
      ).changes;
      await page.getByRole("searchbox").fill(id.slice(0, 8));
      await shows(cards(page), /^1 slower$/);
      await page.getByRole("searchbox").fill("T=I8 2^16");
      await shows(page, "No change matches");
      await page.reload();
      await link(region(page, "Matching trends"), "rle_encode").click();
      await region(page, "rle_encode T=I8 Elements=2^16").waitFor();
    }),

  "results that are skipped, missing or wrong from the start do not pass for health": () => {
    const steady = (...names) => names.map((benchmark) => result("default", 1000, { benchmark }));
    const recent = (device, resultsOf) => history(nights - 1, nights, resultsOf, { device });
    return visitNew(
      recent("Healthy", () => steady("a")),
      {},
      async (page, server) => {
        await shows(page.getByRole("status"), "No regression is open.");
        server.command(
          ["import", "-"],
          [
            ...recent("Skipping", () => [result("default", 1, untimed("skipped", "needs sm_100"))]),
            ...recent("Wrong", () => [...steady("a"), result("default", 1, untimed("wrong"))]),
            // A deliberate part of the suite raises no change for the series that it leaves out.
            run(nights - 1, steady("a", "b"), { device: "Shrinking" }),
            { ...run(nights, steady("a"), { device: "Shrinking" }), source: { selection: "-b a" } },
            { ...run(nights, steady("a"), { device: "Sharded" }), shard: { index: 0, count: 4 } },
          ],
        );
        await comeBack(page);
        await shows(cards(page), "wrong output");
        server.command(["triage", "acknowledge", "--commit", sha(nights - 1)]);
        await comeBack(page);
        const doubts = region(page, "the results are incomplete").getByRole("listitem");
        await hasCount(doubts, 4);
        assert.deepEqual((await doubts.allInnerTexts()).sort(), [
          "On Sharded, only 1 of 4 shards finished.",
          "On Shrinking, 1 series of the commit before went unmeasured.",
          "On Skipping, every result was skipped.",
          "On Wrong, 1 result failed.",
        ]);
        await hasCount(page.locator(".tile.incomplete"), 4);
        await link(page, "1 result failed").click();
        await region(page, "Results that failed").waitFor();
      },
    );
  },
};
