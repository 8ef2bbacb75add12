// Metrics other than the time.
import { h100, nights, result, run, sha } from "../fixtures.mjs";
import { at } from "../site.mjs";
import { audit, choose, hasCount, link, region, row, shows, visitNew } from "../walk.mjs";

const around = (value, night) => [0.997, 1, 1.003].map((by) => by * (value + 0.1 * (night % 3)));

/** The last two nights halve the tokens a second and double the memory. */
function night(index) {
  const late = index >= nights - 1;
  const metrics = (rate) => ({
    tokens: { samples: around(rate, index), unit: "tokens/s", better: "higher" },
    peak_memory: { value: (late ? 2 : 1) * 2 ** 30, unit: "B", better: "lower" },
    spills: { value: 0 },
  });
  return run(index, [
    { benchmark: "decode", metrics: metrics(late ? 60 : 120) },
    { benchmark: "decode", policy: "eager", metrics: { tokens: metrics(40).tokens } },
  ]);
}

const runs = Array.from({ length: 10 }, (_, index) => night(nights - 9 + index));

export default {
  "halved tokens and doubled memory read as worse, in their units": () =>
    visitNew(runs, {}, async (page) => {
      await shows(page.locator("main"), "2 worse");
      await shows(page.locator("main"), "1 GiB → 2 GiB");
      await shows(page.locator("main"), /tokens −(50\.0|49\.9)%, worse/);
      await audit(page);
      await link(page, /peak_memory/).click();
      await shows(page.locator("main"), "peak_memory went from 1 GiB to 2 GiB");
      await link(page, "Open in Trends").click();
      await shows(region(page, "figures"), "2 GiB");
      await shows(page.locator("main"), "Lower is better.");
      await choose(page, "Metric", "tokens");
      await shows(region(page, "figures"), /59\.9\d tokens\/s|60(\.\d+)? tokens\/s/);
      await choose(page, "Metric", "spills");
      await shows(page.locator("main"), "This metric is not judged.");
      const compared = { page: "compare", base: sha(nights - 5), commit: sha(nights) };
      await page.goto(at(compared, page.url().split("?")[0]));
      await shows(region(page, "Summary").locator(".slower"), /−(50\.0|49\.9)%/);
      await page.goto(at({ page: "policies", device: h100 }, page.url().split("?")[0]));
      await shows(page.locator("main"), "40 tokens/s");
    }),

  "Policies ranks any metric in its own words, but not one that is 0": () => {
    const measured = (policy, ns, bytes, spills) =>
      result(policy, ns, {
        metrics: {
          peak_memory: { value: bytes, unit: "B", better: "lower" },
          spills: { value: spills, unit: "B", better: "lower" },
        },
      });
    const results = [measured("default", 1000, 300, 0), measured("lean", 2000, 100, 8)];
    return visitNew([run(nights, results)], {}, async (page) => {
      await shows(region(page, "Speed over"), "No candidate clearly beats default");
      await choose(page, "Metric", "peak_memory");
      await shows(row(region(page, "Gain over"), "lean"), "3.00×");
      await shows(page, "2× better than default");
      await choose(page, "Metric", "spills");
      await shows(region(page, "spills of 1 state"), "8 B");
      await hasCount(page.getByText(/Winner|beats/), 0);
      await link(page, /^trend$/).click();
      await shows(region(page, "figures"), "8 B");
      await hasCount(region(page, "figures").getByText("0.0%"), 0); // one value has no noise
    });
  },
};
