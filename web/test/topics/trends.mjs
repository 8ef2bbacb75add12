// Charts along the commits.
import assert from "node:assert/strict";
import {
  a100,
  googleBenchmarkFile,
  h100,
  history,
  recorded,
  result,
  sha,
  short,
  untimed,
} from "../fixtures.mjs";
import { at, cubColor, defaultColor, trend } from "../site.mjs";
import {
  audit,
  button,
  centreOf,
  choose,
  draws,
  hasCount,
  link,
  parameter,
  region,
  row,
  settled,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

export default {
  "a trend has its marks, tells on hover, zooms by dragging and opens a commit": () =>
    visit(trend, async (page) => {
      const step = page.locator(".marks .mark.slower").first();
      await hasCount(page.locator(".marks .mark.policy"), 1);
      await audit(page);
      await page.mouse.move(
        ...(await centreOf(page.locator(".marks .mark.environment"))).map((px, i) => px + 60 * i),
      );
      await shows(page.getByRole("tooltip"), "driver: 570.86 → 580.17");
      const [x, y] = await centreOf(step);
      await page.mouse.move(x, y);
      await shows(page.getByRole("tooltip"), `${short(12)} Use one stage`);
      assert.match(
        await page.getByRole("tooltip").innerText(),
        /default\s+0\.90\d+ ms.*stages: 3 → 1/s,
      );

      await page.mouse.move(x - 110, y);
      await page.mouse.down();
      await page.mouse.move(x + 110, y, { steps: 4 });
      await page.mouse.up();
      await link(page, "Reset zoom").waitFor();
      assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(10), sha(14)]);
      await hasCount(page.locator(".marks .mark.environment"), 0);
      await settled(page);
      await page.mouse.click(...(await centreOf(step)));
      await page.getByRole("heading", { level: 1, name: "Use one stage" }).waitFor();
      await row(region(page, "What differs"), "stages").waitFor();
      await shows(region(page, "Every series"), "slower 12");
      await audit(page);
    }),

  "the URL holds a trend's metric, layout, branch and hidden lines": () =>
    visit(at({ page: "trends", device: h100 }), async (page) => {
      await region(page, "rle_encode T=I16 Elements=2^28").waitFor(); // the worst change
      const texts = (label) =>
        page.getByLabel(label, { exact: true }).locator("option").allInnerTexts();
      assert.deepEqual(await texts("T"), ["I8", "I16"]);
      assert.deepEqual(await texts("Elements"), ["2^16", "2^20", "2^24", "2^28"]);
      await button(page, "Share of ceiling").click();
      await shows(page.locator(".unit"), "%");
      await button(page, "Speed-up").click();
      await choose(page, "Over", "lookback");
      await choose(page, "Overlay a branch", "wide-tiles");
      await choose(page, "Layout", "By device");
      await button(page, "cub").click();
      await page.reload();
      await hasCount(page.getByRole("slider", { name: "Speed-up" }), 2);
      await shows(page.locator(".branch-key"), "wide-tiles");
      await draws(page, cubColor, false);
      await page.goBack();
      await draws(page, cubColor);
      await choose(page, "Layout", "By Elements");
      await hasCount(page.getByRole("slider"), 4);
    }),

  "a chart answers to the keyboard, and shows a branch beside main": () =>
    visit(`${trend}&branch=wide-tiles`, async (page) => {
      await draws(page, defaultColor);
      await page.getByRole("slider").focus();
      for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await shows(page.getByRole("tooltip"), "Widen the tiles, step 2");
      await shows(page.getByRole("tooltip"), "Night 22");
      await page.keyboard.press("+");
      await link(page, "Reset zoom").waitFor();
      assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(16), sha(24)]);
      await hasCount(page.locator(".marks .mark.policy"), 0);
      await shows(page.getByRole("tooltip"), "Night 22"); // the cursor stays on its commit
      for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await shows(page.getByRole("tooltip"), "Night 22");
      await page.keyboard.press("Enter");
      await page.getByRole("heading", { level: 1, name: "Night 22" }).waitFor();
    }),

  "imported series, without policies or bytes, offer only what they have": () =>
    visitNew([], {}, async (page, server) => {
      for (const night of [1, 2])
        server.command(
          ["import", "--commit", `v${night}`, "--branch", "main", "-"],
          googleBenchmarkFile(night),
        );
      await page.goto(`${server.url}?page=policies`);
      await region(page, /^Time against/).waitFor();
      await hasCount(page.getByText(/Winner|Bandwidth|NaN|undefined/), 0);
      await link(row(page, "0 ns"), "trend").click();
      await link(region(page, "Figures"), "default").click();
      await shows(page, "./sort_bench -- '--benchmark_filter=^(BM_sort/");
      await settled(page);
      await hasCount(page.getByText(/Bandwidth|NaN|undefined/), 0);
    }),

  "zooming by keyboard stays on the same commit": () =>
    visit(trend, async (page) => {
      await draws(page, defaultColor);
      await page.getByRole("slider").focus();
      for (const key of ["Home", "PageDown", "+"]) await page.keyboard.press(key);
      await page.locator("[role=slider][aria-valuemax='12']").waitFor();
      await shows(page.getByRole("tooltip"), "Night 11");
      await page.keyboard.press("+");
      await page.locator("[role=slider][aria-valuemax='8']").waitFor();
      assert.deepEqual([parameter(page, "from"), parameter(page, "to")], [sha(7), sha(15)]);
    }),

  "charts side by side share one window of commits, and paging skips none": () => {
    const runs = recorded(/h100|h200-.[13579]/);
    const commits = recorded(/h100/).map(({ commit }) => commit.sha.slice(0, 8));
    const query = { page: "trends", benchmark: "three_way_partition", by: "device", commits: 15 };
    return visitNew(runs, { query }, async (page) => {
      const chart = page.getByRole("slider", { name: "H100" });
      const spokenAfter = async (key) => {
        await chart.press(key);
        return chart.getAttribute("aria-valuetext");
      };
      // Each window is half a window before the last.
      for (const first of [15, 8, 1]) {
        if (first < 15) await link(page, "Older").click();
        await chart.and(page.locator(`[aria-valuetext^="${commits[first + 14]}"]`)).waitFor();
        assert.equal(await chart.getAttribute("aria-valuemax"), "14");
        assert.ok((await spokenAfter("Home")).startsWith(commits[first]));
        if (first === 8) assert.match(await chart.getAttribute("aria-valuetext"), /18\.\d% slower/);
        await chart.blur();
      }
    });
  },

  "trends open on what has a time, and draw no chart of nothing": () => {
    const skipped = untimed("skipped", "needs more memory");
    const sized = () => [
      result("default", 1, { benchmark: "never", ...skipped }),
      result("default", 1000, { axes: { N: 8 } }),
      result("default", 1, { axes: { N: 64 }, ...skipped }),
    ];
    const other = () => [result("default", 1000, { benchmark: "other" })];
    const runs = [...history(1, 2, sized), ...history(1, 2, other, { device: a100 })];
    return visitNew(runs, { query: { page: "trends" } }, async (page) => {
      await region(page, "rle_encode N=8").waitFor();
      await choose(page, "Layout", "By device");
      await shows(page, `never measured on ${a100}`);
      await hasCount(page.getByRole("slider"), 1);
      await choose(page, "Layout", "By N");
      await shows(page.getByRole("slider").last(), "skipped: needs more memory");
      await hasCount(page.locator(".unit"), 1);
    });
  },

  "the scale can ignore a spike that flattens the rest": () => {
    const spiked = (night) => [result("default", night === 3 ? 5e6 : 5000)];
    return visitNew(history(1, 6, spiked), { query: { page: "trends" } }, async (page) => {
      await shows(page.locator(".unit"), "ms");
      await choose(page, "Scale", "Ignore spikes");
      await shows(page.locator(".unit"), "µs");
    });
  },
};
