// The server that most tests share. It has the project of fixtures.mjs, and lies behind a proxy's
// path prefix. A test that changes its data must put that back.
import { h100, project } from "./fixtures.mjs";
import { proxyTo, serve } from "./servers.mjs";
import { button } from "./walk.mjs";

export const token = "the-token-of-these-tests";
export const forge = "https://forge.test/acme/kernels";
export const shared = await serve(project(), { token });
shared.command(["settings", "forge", forge]);
export const home = await proxyTo(shared.url);

export const at = (query, url = home) => `${url}?${new URLSearchParams(query)}`;

/** The state that night 12 slowed most. */
export const trend = at({
  page: "trends",
  device: h100,
  benchmark: "rle_encode",
  "axis.T": "I16",
  "axis.Elements": 2 ** 28,
});

export const [defaultColor, cubColor, firstSpareColor] = ["--line-0", "--line-3", "--line-5"];

export async function signIn(page, value = token) {
  await page.getByLabel("Token", { exact: true }).fill(value);
  await button(page, "Sign in").click();
}
