// Text that was typed and not yet sent. It outlasts Back, a reload and signing in again.
import { useState } from "preact/hooks";
import { recall, remember } from "./storage";

export function saveDraft(name: string, text: string | undefined) {
  remember("sessionStorage", `draft ${name}`, text);
}

/** The draft is undefined until something is typed, and after it is set to that. */
export function useDraft(name: string): [string | undefined, (text: string | undefined) => void] {
  const [typed, setTyped] = useState<{ name: string; text?: string }>();
  const set = (text: string | undefined) => {
    saveDraft(name, text);
    setTyped({ name, text });
  };
  return [typed?.name === name ? typed.text : recall("sessionStorage", `draft ${name}`), set];
}
