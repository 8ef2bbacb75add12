// Signing in and out.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { odd, oddHistory } from "../fixtures.mjs";
import { firstSpareColor, signIn, token } from "../site.mjs";
import { audit, button, cards, draws, link, region, settled, shows, visitNew } from "../walk.mjs";

export default {
  "a private server asks for its token, and odd names stay literal through links": () =>
    visitNew(oddHistory(), { token, flags: ["--private"] }, async (page) => {
      await shows(page, "This server is private");
      await audit(page);
      await page.locator("input[type=password]:focus").waitFor();
      await page.route(/v1\/server/, (route) => route.fulfill({ body: "a proxy's page" }), {
        times: 1,
      });
      await signIn(page);
      await shows(page.getByRole("alert"), "Cannot check the token");
      await signIn(page, "a-wrong-guess");
      await shows(page.getByRole("alert"), "refused");
      await signIn(page);
      await shows(cards(page), odd.subject);
      await link(cards(page), odd.benchmark).click();
      await shows(page, `-b '${odd.benchmark}' -a 'constructor=a&b=c' -a 'T{ct}=pair<i8, i8>'`);
      await link(page, "Open in Trends").click();
      await page.reload();
      await region(page, `${odd.benchmark} constructor=a&b=c T{ct}=pair<i8, i8>`).waitFor();
      await draws(page, firstSpareColor);
      await link(region(page, "Figures"), odd.policy).click();
      await page.reload();
      await shows(region(page, "The chosen series"), "10.00 µs");
      await shows(region(page, "Runs"), odd.device);
      await button(page, "Sign out").click();
      await shows(page, "This server is private");
    }),

  "a token that may only push is not offered triage, and one that may is named": () =>
    visitNew(oddHistory(), {}, async (page, server) => {
      const file = join(server.folder, "tokens");
      writeFileSync(file, "nightly push t-push\nada triage t-triage\n");
      await settled(page);
      await server.pause();
      await server.resume({ flags: ["--private", "--tokens", file] });
      await page.reload();
      await signIn(page, "t-push");
      await link(cards(page), odd.benchmark).click();
      await signIn(page, "t-push");
      await shows(page.getByRole("alert"), "lacks the right to triage");
      await signIn(page, "t-triage");
      await button(page, "Ignore").click();
      await shows(region(page, "Triage"), "By ada.");
    }),

  "signing out reaches every tab, also one that is away, and Back does not undo it": () =>
    visitNew(oddHistory(), { token, flags: ["--private"] }, async (page, server) => {
      const [open, away] = [await page.context().newPage(), await page.context().newPage()];
      for (const tab of [page, open, away]) {
        await tab.goto(server.url);
        await signIn(tab);
        await link(cards(tab), odd.benchmark).click();
      }
      await away.goto(`${server.url}licenses.txt`);
      await button(page, "Sign out").click();
      await shows(page, "This server is private");
      await page.goBack();
      await away.goBack();
      for (const tab of [page, open, away]) {
        await shows(tab, "This server is private");
        const kept = await tab.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
        assert.ok(!kept.includes(token));
      }
    }),

  "a replaced token leads to the form, and the typed note is still there after it": () =>
    visitNew(oddHistory(), { token, flags: ["--private"] }, async (page, server, errors) => {
      await signIn(page);
      await link(cards(page), odd.benchmark).click();
      await page.getByLabel("Note").fill("half written");
      await settled(page);
      await server.pause();
      await server.resume({ token: `${token}-2` });
      await button(page, "Ignore").click();
      await shows(page, "no longer accepts your token");
      await shows(page, "This server is private");
      await signIn(page, `${token}-2`);
      await button(page, "Ignore").click();
      await shows(page.locator("blockquote"), "half written");
      for (const error of errors.splice(0)) assert.match(error, /status of 401/);
    }),
};
