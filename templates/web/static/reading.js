// The reading screen's keys. Each presses the control that names it in `data-key`, but only while nothing is typed.
const screen = document.getElementById("reading");
let isSent = false;

// So that the arrow keys scroll the whole page, on the marking screen too.
document.addEventListener("toggle", ({ target, newState }) => target.id === "whole" && newState === "open" && target.focus(), true);

function controlFor({ key, target, ctrlKey, metaKey, altKey, isComposing }) {
  const isUndo = (ctrlKey || metaKey) && key.toLowerCase() === "z";
  if (isComposing || (!isUndo && (ctrlKey || metaKey || altKey)) || screen.querySelector(":popover-open")) return null;
  if (document.getElementById("text")?.value) return null;
  if (key === "Enter" ? target.matches("a, button") : key === " " && target.matches("button, [type=checkbox]")) return null;
  return screen.querySelector(`[data-key="${CSS.escape(isUndo ? "undo" : key.length === 1 ? key.toLowerCase() : key)}"]`);
}

if (screen) {
  document.addEventListener("keydown", (event) => {
    const control = controlFor(event);
    if (control || isSent) event.preventDefault();
    if (control && !event.repeat && !isSent) control.click(); // a held key must not fall on the next answer
  });
  screen.addEventListener("submit", () => {
    isSent = true;
    setTimeout(() => (isSent = false), 5000); // in case the page never leaves
  });
  addEventListener("pageshow", () => (isSent = false));
}
