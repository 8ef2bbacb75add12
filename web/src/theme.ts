// Light or dark: the system's, until the reader picks the other.
import { Cell } from "./cell";
import { recall, remember } from "./storage";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (darkSystem.matches ? "dark" : "light");

export const theme = new Cell("");

function apply(name: string) {
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

export function toggleTheme() {
  const other = theme.value === "dark" ? "light" : "dark";
  remember("localStorage", "theme", other === systemTheme() ? undefined : other);
  apply(other);
}

const applyChosen = () => apply(recall("localStorage", "theme") ?? systemTheme());
darkSystem.addEventListener("change", applyChosen);
applyChosen();
