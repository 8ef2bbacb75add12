// Series that are gone, and series that are flaky.
import { nights, run } from "../fixtures.mjs";
import { audit, cards, choose, link, region, shows, visitNew } from "../walk.mjs";

const timed = (benchmark, us) => ({
  benchmark,
  samples_ns: [998, 1000, 1002].map((ns) => ns * us),
});

/** `sort` slows down and is then dropped, and `scan` spikes every sixth night. */
function night(index) {
  const results = [timed("scan", index % 6 === 3 && index < 26 ? 130 : 100)];
  if (index < 28) results.push(timed("sort", index < 25 ? 100 : 150));
  return run(nights - 29 + index, results);
}

const runs = Array.from({ length: 30 }, (_, index) => night(index));

export default {
  "a dropped series is an open change, and its slowdown lapses": () =>
    visitNew(runs, {}, async (page) => {
      await shows(region(page, "flaky series"), /scan\s*4\s*30\.0%/);
      await shows(cards(page), /^1 missing$/);
      await audit(page);
      await link(page, /sort.*missing/).click();
      await shows(page.locator("main"), "and now is not among its program's results.");
      await audit(page);
      await page.goBack();
      await choose(page, "Show", "Lapsed");
      await link(page, /sort.*slower/).click();
      await shows(page.locator("main"), "Lapsed at");
    }),
};
