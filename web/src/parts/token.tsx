// Asking for the token, and the button that signs in and out.
import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import { revoked, signIn, signOut, token } from "../api/token";
import type { Server } from "../api/types";
import { useCell } from "../cell";
import { Problem } from "./basics";

type Right = Server["rights"][number];

const refused = (why: string) => new Error(`That token was refused: ${why}`);

async function check(bearer: string, wanted: Right) {
  if (!/^[\x21-\x7e]+$/.test(bearer)) throw refused("a token has only visible ASCII characters");
  const { rights } = await get("server", {}, { bearer }).catch((error: Error) => {
    throw new Error(`Cannot check the token: ${error.message}`);
  });
  if (!rights.includes(wanted)) throw refused(`it is unknown, or lacks the right to ${wanted}`);
}

export function TokenForm({ wanted }: { wanted: Right }) {
  const [error, setError] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  const lasting = useRef<HTMLInputElement>(null);
  // A private server shows nothing else until it has the token.
  useEffect(() => {
    if (wanted === "read") field.current?.focus();
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    const value = field.current?.value.trim() ?? "";
    check(value, wanted).then(
      () => signIn(value, Boolean(lasting.current?.checked)),
      (failure: Error) => setError(failure.message),
    );
  };
  return (
    <form class="stack" onSubmit={submit}>
      {useCell(revoked) && (
        <p>The server no longer accepts your token. Sign in with the new one.</p>
      )}
      <div class="controls">
        <label class="field grow">
          <span>Token</span>
          <input ref={field} type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
      </div>
      <label class="check">
        <input ref={lasting} type="checkbox" /> Remember it in this browser
      </label>
      {error && <Problem>{error}</Problem>}
    </form>
  );
}

export function SignOut() {
  if (!useCell(token)) return null;
  return (
    <button type="button" onClick={signOut}>
      Sign out
    </button>
  );
}
