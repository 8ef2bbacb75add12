// The pages of one commit and of two.
import assert from "node:assert/strict";
import { a100, history, result, run, sha, short } from "../fixtures.mjs";
import { at } from "../site.mjs";
import {
  audit,
  button,
  cards,
  hasCount,
  link,
  parameter,
  region,
  row,
  shows,
  visit,
  visitNew,
} from "../walk.mjs";

export default {
  "any two commits are compared": () =>
    visit(at({ page: "compare" }), async (page) => {
      await region(page, `Every series against ${short(23)}`).waitFor();
      await page.getByLabel("Base").fill(short(5));
      await page.getByLabel("New").fill("wide-tiles");
      await button(page, "Compare").click();
      await shows(region(page, "The environment differs"), "580.17");
      await page.getByRole("button", { name: /^faster/ }).click();
      await link(row(region(page, "Every series"), "T=I8"), "rle_encode").click();
      await shows(region(page, "The chosen series"), /−(19|20)\.\d% in time/);
      await audit(page);
    }),

  "a comparison lists what stays skipped last, with the reason": () => {
    const skipped = { status: "skipped", message: "needs sm_100", samples_ns: [] };
    const results = [result("cub", 1, skipped), result("default", 1000)];
    return visitNew(
      [1, 2].map((night) => run(night, results)),
      {},
      async (page, server) => {
        await page.goto(`${server.url}?page=compare`);
        await button(page, "skipped 1").waitFor();
        const last = region(page, "Every series").getByRole("row").last();
        await shows(last, "needs sm_100");
        await link(last, "rle_encode").click();
        await shows(region(page, "The chosen series"), "skipped: needs sm_100");
      },
    );
  },

  "series that are not judged come in the order of their sizes": () => {
    const results = [1048576, 512, 65536].map((N) => result("cub", 1000, { axes: { N } }));
    return visitNew(
      [run(1, [result("default", 1000)]), run(2, results)],
      {},
      async (page, server) => {
        await page.goto(`${server.url}?page=compare`);
        await button(page, "not judged 3").waitFor();
        assert.match(await region(page, "Every series").innerText(), /N=512.*N=2\^16.*N=2\^20/s);
      },
    );
  },

  "a name means exactly a branch or a pull request, and several that fit are offered": () => {
    const side = (night, name, ns, more) =>
      run(night, [result("default", ns)], { sha: sha(name), ancestors: [sha(6)], ...more });
    const merge = "Merge branch 'main' into wide-loads";
    const runs = [
      ...history(1, 6, () => [result("default", 10000)]),
      side(7, "21", 12000, { branch: "wide-loads", pull_request: 21 }),
      side(8, "22", 13000, { branch: "wide-loads", pull_request: 22, subject: merge }),
      side(9, "tune", 9000, { branch: "tune" }),
      side(10, "tune-2", 8000, { branch: "tune-2" }),
    ];
    const query = { page: "compare", base: "main", commit: "#21" };
    return visitNew(runs, { query }, async (page) => {
      const compare = async (name) => {
        await page.getByLabel("Base").fill("main");
        await page.getByLabel("New").fill(name);
        await button(page, "Compare").click();
      };
      const table = region(page, `Every series against ${short(6)}`);
      await shows(table, /\+(19|20)\.\d%/);
      assert.equal(parameter(page, "commit"), sha("21"));
      await compare("tune");
      await shows(table, /−(9|10)\.\d%/);
      await compare("pull request 21");
      await shows(table, /\+(19|20)\.\d%/);
      await compare("wide-loads");
      await hasCount(region(page, "Which commit").getByRole("link"), 2);
      await hasCount(table, 0);
      await compare("Merge");
      await shows(page, "No measured commit, branch or pull request has that name");
      await link(region(page, "Which commit"), merge).click();
      await shows(table, /\+(29|30)\.\d%/);
    });
  },

  "a commit's table agrees with its cards after a GPU missed a night": () => {
    const timed = (night) => [
      result("default", night < 9 ? 10000 : 13000),
      result("default", night === 11 ? 9000 : 5000, { benchmark: "spike" }),
    ];
    const runs = [
      ...history(1, 14, timed),
      ...history(1, 7, timed, { device: a100 }),
      ...history(9, 14, timed, { device: a100 }),
    ];
    return visitNew(runs, { query: { page: "commit", commit: sha(9) } }, async (page, server) => {
      await shows(cards(page), "2 slower");
      await button(page, "slower 2").waitFor();
      await button(page, "same 2").waitFor();
      const late = row(region(page, "Every series"), a100);
      await shows(late, /\+(29|30)\.\d%/);
      await link(late, "rle_encode").click();
      await shows(region(page, "The chosen series"), /\+(29|30)\.\d% in time/);

      await page.goto(at({ page: "commit", commit: sha(11) }, server.url));
      await shows(page, "No change was found at this commit");
      await button(page, "same 4").waitFor();
      await shows(row(page, /\+(79|80)\.\d%/), "main's history shows no step");
    });
  },

  "a comparison lists the outpaced default that the command reports": () => {
    const timed = (night) => [result("default", 10000), result("tuned", night < 7 ? 10000 : 8000)];
    const query = { page: "compare", base: sha(6), commit: sha(7) };
    return visitNew(history(1, 7, timed), { query }, async (page, server) => {
      assert.match(server.command(["compare", sha(6), sha(7), "--json"]), /"outpaced"/);
      await button(page, "outpaced 1").click();
      await shows(region(page, "Every series"), /25\.\d% behind tuned/);
    });
  },
};
