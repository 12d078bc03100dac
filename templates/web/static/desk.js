// Keeps the class list up to date, and asks before anything drastic.
import { localise } from "./times.js";

const REFRESH = 5000;
const search = document.getElementById("search");
const control = document.getElementById("control");

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const row of document.getElementById("rows").rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
}

async function refresh() {
  const response = await fetch(location.pathname, { signal: AbortSignal.timeout(2 * REFRESH) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (fresh.getElementById("control").dataset.state !== control.dataset.state) return location.reload();
  localise(fresh);
  for (const old of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(old.id);
    // Replacing what has not changed would cost a screen reader its place.
    if (next.textContent === old.textContent) continue;
    const focused = old.contains(document.activeElement) && document.activeElement.href;
    old.replaceWith(next);
    [...next.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  }
  filter();
}

async function keepFresh() {
  if (!document.hidden) document.getElementById("stale").hidden = await refresh().then(() => true, () => false);
  setTimeout(keepFresh, REFRESH);
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
if (search) {
  search.hidden = false;
  search.addEventListener("input", filter);
}
if (control) setTimeout(keepFresh, REFRESH);
