// The browser's storage. It may be turned off, and then nothing is remembered.

type Area = "localStorage" | "sessionStorage";

/** Several servers may share one host behind a proxy. */
const keyOf = (name: string) => `warpwatch ${location.pathname} ${name}`;

export function recall(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function forgetAll(area: Area) {
  try {
    for (const key of Object.keys(window[area]))
      if (key.startsWith(keyOf(""))) window[area].removeItem(key);
  } catch {
    // Then nothing was remembered.
  }
}

export function remember(area: Area, name: string, value: string | undefined) {
  try {
    if (value === undefined) window[area].removeItem(keyOf(name));
    else window[area].setItem(keyOf(name), value);
  } catch {
    // It then lasts as long as the page.
  }
}
