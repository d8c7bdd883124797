const KEY = "hearsay.theme";

/** Applies the theme that the person picked. Until they pick one, the system's is used. */
export function applyTheme(): void {
  const chosen = localStorage.getItem(KEY);
  if (chosen) document.documentElement.dataset.theme = chosen;
}

export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.setItem(KEY, (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark");
  applyTheme();
}
