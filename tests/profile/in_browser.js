// Runs first in a page under test. Once that has loaded, it uses the page and adds what it saw, as JSON.
const problems = [];
addEventListener("error", event => problems.push(event.message ?? "a load failed"), true);
addEventListener("securitypolicyviolation", event => problems.push(event.blockedURI));
window.alert = () => problems.push("a name ran as code");

const every = selector => [...document.querySelectorAll(selector)];
const visible = selector => every(selector).filter(element => element.getClientRects().length > 0);
const texts = elements => elements.map(element => element.textContent);
const withText = (selector, text) => visible(selector).find(element => element.textContent.includes(text));
const box = element => element.getBoundingClientRect();

function report(use) {
  addEventListener("load", () => {
    const addresses = every("[src], [href]").map(element => element.getAttribute("src") ?? element.getAttribute("href"));
    const seen = {
      scripts: document.scripts.length - 1,
      links_out: [...addresses.filter(address => !address.startsWith("#") || !document.getElementById(address.slice(1))),
                  ...performance.getEntriesByType("resource").map(entry => entry.name)],
      overflows: document.documentElement.scrollWidth > innerWidth,
      problems,
    };
    try {
      use(seen);
    } catch (problem) {
      problems.push(problem.stack);
    }
    const result = Object.assign(document.createElement("script"), {id: "seen", type: "application/json"});
    result.textContent = JSON.stringify(seen).replaceAll("<", "\\u003c");
    document.body.append(result);
  });
}

function chartPage(seen) {
  seen.text = document.body.innerText;
  seen.marks = visible(".bars div, svg circle, svg rect").filter(mark => box(mark).width > 0).length;
}

function profilePage(seen) {
  const share = element => box(element).width / box(every(".flame")[0]).width;
  const names = () => texts(visible("#functions .name"));
  seen.hottest = names()[0];
  seen.width = share(withText(".flame a", seen.hottest));
  seen.shown_first = texts(visible(".function h3 code"));
  seen.source = visible(".source")[0].innerText;
  withText(".source tr", "a->word[j]").click();
  seen.lit = texts(visible(".assembly .chosen")).join();

  seen.diagram = every(".pipeline")[0].innerText;
  const fetches = every(".pipeline > div:not(.cycles) b:first-of-type").map(cell => box(cell).left);
  seen.diagonal = fetches.length > 10 && fetches.every((left, n) => n === 0 || left > fetches[n - 1]);

  withText(".flame a", "=1+1").click();
  seen.shown_after_click = texts(visible(".function h3 code"));
  seen.zoomed_width = share(withText(".flame a", "=1+1"));

  withText("#functions button", "Total").click();
  seen.first_by_total = names()[0];
  Object.assign(document.getElementById("filter"), {value: " 1+1"}).dispatchEvent(new Event("input"));
  seen.filtered = names();
}
