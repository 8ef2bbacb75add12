import { odd, oddHistory } from "../fixtures.mjs";
import { firstSpareColor, signIn, token } from "../site.mjs";
import { audit, button, cards, draws, link, region, shows, visitNew } from "../walk.mjs";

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
};
