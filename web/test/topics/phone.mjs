// Small screens and touch.
import assert from "node:assert/strict";
import { h100, result, run, sha, short } from "../fixtures.mjs";
import { at, defaultColor, home, trend } from "../site.mjs";
import {
  audit,
  button,
  cards,
  centreOf,
  draws,
  link,
  parameter,
  region,
  row,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

const phone = { viewport: { width: 360, height: 740 }, hasTouch: true };

export default {
  "a finger's first tap tells and its second opens, and Back returns to the same place": () =>
    visit(
      trend,
      async (page) => {
        const step = page.locator(".marks .mark.slower").first();
        await step.evaluate((mark) => mark.scrollIntoView({ block: "center" }));
        const [place, scrolled] = [await centreOf(step), await page.evaluate("scrollY")];
        await page.touchscreen.tap(...place);
        await shows(page.getByRole("tooltip"), "Use one stage");
        await page.touchscreen.tap(...place);
        await region(page, "Runs").waitFor();
        await page.goBack();
        assert.ok(scrolled > 0);
        await page.waitForFunction((y) => Math.abs(scrollY - y) < 2, scrolled);
      },
      phone,
    ),

  "every page fits a phone, in the dark too": () =>
    visit(
      home,
      async (page) => {
        await audit(page);
        await link(cards(page).first(), "wrong output").click();
        await shows(page, "element 7 differs");
        await audit(page);
        await link(page, short(22)).click();
        await region(page, "Results that failed").waitFor();
        await audit(page);
        for (const [tab, title] of [
          ["Trends", "Figures"],
          ["Policies", "of 1 state"],
          ["Compare", "Every series"],
          ["SQL", "Schema"],
        ]) {
          await link(page.getByRole("navigation"), tab).click();
          await region(page, title).waitFor();
          await audit(page);
        }
        await button(page, "Dark theme").click();
        await page.goto(trend);
        await draws(page, defaultColor);
        assert.equal(await page.locator("html").getAttribute("data-theme"), "light");
      },
      { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
    ),

  "the heat map's states and policies stay in view, upright and sideways": () => {
    const results = Array.from({ length: 40 }, (_, N) =>
      [..."abcdefghij"].map((letter) => result(`policy_${letter}`, 1000, { axes: { N } })),
    );
    return visitNew([run(1, results.flat())], {}, async (page) => {
      const table = region(page, "Table of states and policies");
      for (const [width, height] of [
        [360, 560],
        [740, 360],
      ]) {
        await page.setViewportSize({ width, height });
        await table.evaluate((box) => {
          box.scrollTo(box.scrollWidth, box.scrollHeight);
          scrollTo(0, document.body.scrollHeight);
        });
        const frame = await table.boundingBox();
        const state = await table.getByRole("rowheader", { name: "39" }).boundingBox();
        const policy = await table.getByRole("columnheader", { name: "policy_j" }).boundingBox();
        assert.ok(await table.evaluate((box) => box.scrollLeft > 0 && box.scrollTop > 0));
        assert.ok(Math.abs(state.x - frame.x) < 2 && Math.abs(policy.y - frame.y) < 2);
        assert.ok(policy.y >= 0);
      }
    });
  },

  "a finger zooms a trend by dragging sideways": () =>
    visit(
      trend,
      async (page) => {
        const step = page.locator(".marks .mark.slower").first();
        await step.evaluate((mark) => mark.scrollIntoView({ block: "center" }));
        const [x, y] = await centreOf(step);
        const session = await page.context().newCDPSession(page);
        const touch = (type, ...offsets) =>
          session.send("Input.dispatchTouchEvent", {
            type,
            touchPoints: offsets.map((by) => ({ x: x + by, y })),
          });
        await touch("touchStart", -42);
        for (const by of [-20, 10, 42]) await touch("touchMove", by);
        await touch("touchEnd");
        await link(page, "Reset zoom").waitFor();
        assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(8), sha(16)]);
      },
      phone,
    ),

  "tapping a row of the heat map brings its chart into view": () =>
    visit(
      at({ page: "policies", device: h100, benchmark: "rle_encode" }),
      async (page) => {
        await row(region(page, "8 states"), /I16.*2\^28/)
          .getByRole("cell")
          .first()
          .tap();
        await shows(page, "At T=I16");
        const { y, height } = await page.getByRole("slider").boundingBox();
        assert.ok(y >= 0 && y + height <= phone.viewport.height);
      },
      phone,
    ),
};
