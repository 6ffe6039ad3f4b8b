"use strict";
const [toolbar, filter, verb, shown, fold, theme] =
  ["toolbar", "filter", "verb", "shown", "fold", "theme"].map((id) => document.getElementById(id));
const entries = [...document.querySelectorAll(".entry")].map((node) => ({
  node,
  text: `${node.parentNode.firstChild.textContent} ${node.textContent}`.toLowerCase(),
  kinds: [
    node.dataset.verb,
    ...(node.querySelector(".finding") ? ["with findings"] : []),
    ...(node.querySelector(".marker") ? ["with markers"] : []),
  ],
}));

function apply() {
  const words = filter.value.toLowerCase().split(" ");
  for (const { node, text, kinds } of entries) {
    node.hidden = !(words.every((word) => text.includes(word)) && (!verb.value || kinds.includes(verb.value)));
  }
  // Errors and problems stay in view, whatever the filter says.
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("aside, .entry:not([hidden])");
  }
  shown.textContent = `${entries.filter(({ node }) => !node.hidden).length} of ${entries.length} shown`;
}

for (const kind of [...new Set(entries.flatMap(({ kinds }) => kinds))].sort()) verb.add(new Option(kind));
filter.addEventListener("input", apply);
verb.addEventListener("change", apply);
fold.addEventListener("click", () => {
  const open = fold.textContent !== "Collapse all";
  for (const { node } of entries) node.open = open;
  fold.textContent = open ? "Collapse all" : "Expand all";
});
theme.addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});
toolbar.hidden = entries.length === 0;
apply();
