// Lets a script be typed in with Enter alone.
const form = document.querySelector(".script");
const stops = [...form.querySelectorAll("[data-main]")];
let isUnsaved = Boolean(document.getElementById("refusal"));

function moveTo(box) {
  box.focus();
  box.select();
}

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  if (event.repeat) return;
  const at = stops.indexOf(event.target.closest(".part").querySelector("[data-main]"));
  if (event.shiftKey) moveTo(stops[Math.max(at - 1, 0)]);
  else if (at === stops.length - 1 || event.ctrlKey || event.metaKey) form.requestSubmit();
  else moveTo(stops[at + 1]);
});
form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
moveTo(form.querySelector("[autofocus]") ?? stops[0]);
