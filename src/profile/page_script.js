"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const mark = (elements, name, test) => elements.forEach(element => element.classList.toggle(name, test(element)));

// Scrolls the pane alone, so that the page stays where it is.
function centre(row) {
  const pane = row?.closest(".scroll");
  if (!pane) return;
  const top = row.offsetTop - pane.scrollTop;
  if (top < row.offsetHeight || top > pane.clientHeight - row.offsetHeight) pane.scrollTop += top - pane.clientHeight / 3;
}

function chooseFunction(number) {
  const section = document.getElementById("f" + number);
  mark(all(".function"), "chosen", other => other === section);
  mark(all("[data-f]"), "chosen", element => element.dataset.f === number);
  centre(document.querySelector("#functions .chosen"));
  for (const pane of section ? all(".scroll", section) : []) {
    const rows = all("tr[data-l]", pane);
    centre(rows.reduce((hottest, row) => numberIn(row.cells[0]) > numberIn(hottest.cells[0]) ? row : hottest, rows[0]));
  }
  return section;
}

function followAddress() {
  const wanted = /^#f(\d+)$/.exec(location.hash);
  if (wanted) chooseFunction(wanted[1])?.scrollIntoView();
}

function numberIn(cell) {
  return parseFloat(cell.textContent.replaceAll(",", "")) || 0;
}

function sortFunctions(heading) {
  const byName = heading.cellIndex === 0;
  const order = heading.getAttribute("aria-sort");
  const rises = order ? order === "descending" : byName;
  all("#functions th").forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
  const compare = (a, b) => byName ? a.textContent.localeCompare(b.textContent) : numberIn(a) - numberIn(b);
  const rows = all("#functions tbody tr");
  rows.sort((a, b) => (rises ? 1 : -1) * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  document.querySelector("#functions tbody").append(...rows);
}

for (const heading of all("#functions th:not(.wide)")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.onclick = () => sortFunctions(heading);
  heading.append(button);
}

const filter = document.getElementById("filter");
filter.hidden = false;
filter.oninput = () => {
  const isUnwanted = element => !element.textContent.toLowerCase().includes(filter.value.trim().toLowerCase());
  all("#functions tbody tr").forEach(row => row.hidden = isUnwanted(row.cells[0]));
  mark(all(".flame a[data-f]"), "unwanted", isUnwanted);
};

document.querySelector(".flame").onclick = event => {
  const box = event.target.closest("a");
  if (!box) return;
  event.preventDefault();
  mark(all(".flame div"), "zoomed", other => other.contains(box));
  if (box.dataset.f) chooseFunction(box.dataset.f);
};

// A line of source and its instructions light up together.
for (const panes of all(".panes")) {
  const light = event => {
    const row = event.target.closest("tr[data-l]");
    if (!row) return;
    const lines = row.dataset.l.split(" ").filter(Boolean);
    const others = all("tr[data-l]", panes).filter(other => other.parentNode !== row.parentNode);
    mark(all("tr.chosen", panes), "chosen", () => false);
    mark(others, "chosen", other => other.dataset.l.split(" ").some(line => lines.includes(line)));
    if (event.type === "click") centre(panes.querySelector("tr.chosen"));
  };
  panes.onmouseover = panes.onclick = light;
}

// A long diagram runs diagonally, so scrolling down follows it to the right.
for (const diagram of all(".pipeline")) {
  const pane = diagram.parentNode;
  let top = 0;
  pane.onscroll = () => {
    if (top === pane.scrollTop) return;
    top = pane.scrollTop;
    pane.scrollLeft = all("span", diagram).find(indent => indent.parentNode.offsetTop > top).offsetWidth;
  };
}

document.body.classList.add("scripted");
chooseFunction("0");
followAddress();
addEventListener("hashchange", followAddress);
// A link to the address that is already shown changes nothing by itself.
addEventListener("click", event => event.target.hash === location.hash && !event.defaultPrevented && followAddress());
