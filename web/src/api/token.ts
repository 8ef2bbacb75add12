// The token that goes with requests: for one tab, or for the browser if the user asks for that.
//
// Signing out must also reach the tabs that are not running: those that were left for another site,
// discarded or closed. So the browser records the last sign-out, and a tab that finds a newer one
// than it knows drops all that it has stored.
import { Cell } from "../cell";
import { forgetAll, recall, remember } from "../storage";

const lastSignOut = () => recall("localStorage", "sign-out");

if (recall("sessionStorage", "sign-out") !== lastSignOut()) forgetAll("sessionStorage");
let knownSignOut = lastSignOut();
remember("sessionStorage", "sign-out", knownSignOut);

export const token = new Cell(recall("sessionStorage", "token") ?? recall("localStorage", "token"));

/** Whether the server has stopped accepting the token that this tab had. */
export const revoked = new Cell(false);

export function signIn(value: string, lasting: boolean) {
  knownSignOut = lastSignOut();
  remember("sessionStorage", "sign-out", knownSignOut);
  remember("sessionStorage", "token", lasting ? undefined : value);
  if (lasting) remember("localStorage", "token", value);
  revoked.set(false);
  token.set(value);
}

/** Another tab may have stored the new token already, and that one stays. */
export function revoke() {
  for (const area of ["sessionStorage", "localStorage"] as const)
    if (recall(area, "token") === token.value) remember(area, "token", undefined);
  revoked.set(true);
  token.set(undefined);
}

/** Loading the page again drops what was read with the token. */
function leave() {
  document.body.replaceChildren();
  location.reload();
}

export function signOut() {
  forgetAll("sessionStorage");
  remember("localStorage", "token", undefined);
  remember("localStorage", "sign-out", `${Date.now()}`);
  leave();
}

for (const event of ["storage", "pageshow"])
  addEventListener(event, () => token.value && knownSignOut !== lastSignOut() && leave());
