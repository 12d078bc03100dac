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
  document.getElementById("signed-out")?.toggleAttribute("hidden", response.status !== 403);
  if (response.status === 403) return;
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

// Until the teacher has chosen a time zone, offers the browser's, with the times as its clocks show them.
function offerOwnZone(box) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (![...box.list.options].some((option) => option.value === zone)) return;
  box.value = zone;
  for (const time of box.form.querySelectorAll("[data-at]")) {
    const at = new Date(1000 * time.dataset.at);
    time.value = new Date(at - 60000 * at.getTimezoneOffset()).toISOString().slice(0, 16);
  }
}

document.querySelectorAll("[name=zone][data-unset]").forEach(offerOwnZone);
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
if (search) {
  search.hidden = false;
  search.addEventListener("input", filter);
}
if (control) setTimeout(keepFresh, REFRESH);
