// Summaries, pull requests, renames and late devices.
import { h100, history, result, run, sha } from "../fixtures.mjs";
import { audit, link, region, row, shows, visitNew } from "../walk.mjs";

const stepped = () => history(0, 11, (night) => [result("default", night < 6 ? 1000 : 1500)]);

function pullRequest(number, ns, more) {
  const commit = {
    sha: sha(`pull ${number}`),
    branch: `topic-${number}`,
    pull_request: number,
    ...more,
  };
  return { ...run(12, [result("default", ns)], commit), id: `pull ${number}` };
}

export default {
  "a comparison begins with the summary": () =>
    visitNew(
      stepped(),
      { query: { page: "compare", base: sha(2), commit: sha(9) } },
      async (page) => {
        await shows(row(region(page, "Summary"), "rle_encode"), /\+(49|50)\.\d%/);
        await shows(region(page, "Largest confirmed changes"), sha(6).slice(0, 8));
        await audit(page);
      },
    ),

  "pull requests are listed with their verdicts": () =>
    visitNew(
      [...stepped(), pullRequest(7, 1500), pullRequest(8, 2000)],
      { query: { page: "pulls" } },
      async (page) => {
        await shows(row(page, "#7"), "Passes");
        await shows(row(page, "#8"), "1 regression");
        await audit(page);
        await page.getByLabel("Verdict").selectOption("regression");
        await row(page, "#7").waitFor({ state: "detached" });
        await link(page, "#8").click();
        await shows(region(page, "Slower on purpose"), /Warpwatch-Accept:\s*rle_encode\s*40%/);
        await link(region(page, "Pull request #8"), "rle_encode").click();
        await shows(region(page, "The chosen series"), /\+3\d\.\d% in time/);
      },
    ),

  "a pull request's page says why a slowdown passes": () => {
    const accepts = { [sha("pull 8")]: ["rle_* 40% the price of a fix"] };
    return visitNew(
      [...stepped(), pullRequest(8, 2000, { accepts })],
      { query: { page: "pulls", pull_request: 8 } },
      (page) =>
        shows(row(region(page, "passes"), "rle_encode"), /acknowledged\s*the price of a fix/),
    );
  },

  "an improvement that was taken back is not called fixed": () =>
    visitNew(
      history(0, 17, (night) => [result("default", night < 6 || night > 11 ? 1500 : 1000)]),
      { query: { show: "faster" } },
      async (page) => {
        await link(page, /undone.*faster/).click();
        await shows(page, `Undone at ${sha(12).slice(0, 8)}`);
      },
    ),

  "a link with an old name leads to the new one": () => {
    const renames = [{ kind: "benchmark", old: "rle_encode", new: "pack" }];
    const runs = stepped().map((night) => ({ ...night, decisions: { renames } }));
    return visitNew(
      runs,
      { query: { page: "trends", device: h100, benchmark: "rle_encode" } },
      (page) => page.waitForURL(/benchmark=pack/),
    );
  },

  "the overview says that a device is late": () =>
    visitNew(stepped(), {}, (page) =>
      shows(page.locator(".tile"), /Late: no run on main for \d+ days.*every 24 hours/),
    ),
};
