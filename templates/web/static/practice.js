// Shows how an answer is being read while it is typed, and keeps it for when the student comes back.
import { enterMovesOn, findFields, post } from "./fields.js";

const PAUSE = 350;
const fields = findFields();
const address = document.querySelector("[data-readings]")?.dataset.readings;

async function read(field) {
  const text = field.text;
  try {
    const readings = await post(address, { [field.label]: text });
    if (field.text === text) field.show(readings[field.label]);
  } catch {
    field.line.replaceChildren(); // better nothing than the reading of an earlier answer
  }
}

for (const field of fields) {
  let timer;
  field.element.addEventListener("input", () => {
    field.element.querySelector(".checked")?.remove();
    clearTimeout(timer);
    if (field.box?.type === "text") timer = setTimeout(() => read(field), PAUSE);
  });
}
enterMovesOn(fields, true);

// Pages are never cached, so Back would bring empty boxes.
const variant = document.querySelector("[data-variant]")?.dataset.variant;
try {
  for (const field of variant ? fields : []) {
    const key = `${location.pathname} ${variant} ${field.label}`;
    const typed = sessionStorage.getItem(key);
    field.element.addEventListener("input", () => sessionStorage.setItem(key, field.text));
    if (typed === null || typed === field.text) continue;
    field.text = typed;
    field.element.dispatchEvent(new Event("input"));
  }
} catch {
  // The browser refuses storage. Checked answers are still kept, by the server.
}

// The server gives every ticked topic a question, so the number says as much.
const print = document.getElementById("print");
print?.addEventListener("change", () => {
  const { questions } = print.elements;
  const ticked = print.querySelectorAll("[name=topic]:checked").length;
  questions.max = Math.max(questions.max, ticked);
  if (questions.value < ticked) questions.value = ticked;
});

// A second check comes back to the same address, where a browser would keep its place and its focus.
if (location.hash === "#result") document.getElementById("result")?.focus();
