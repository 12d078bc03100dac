// Shows how an answer is being read while it is typed.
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

// A second check comes back to the same address, where a browser would keep its place and its focus.
if (location.hash === "#result") document.getElementById("result")?.focus();
