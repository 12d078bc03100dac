// What every page with answer boxes needs.
import words from "./words.js";

const TIMEOUT = 10000;

// As Python's str.format, for which the wording is checked.
export const fill = (text, values) => text.replace(/\{\{|\}\}|\{(\w+)\}/g, (found, name) => (name ? values[name] : found[0]));

// A part's box or options, as one text: "0.5", or "A,C".
export class Field {
  constructor(element) {
    this.element = element;
    this.label = element.dataset.label;
    this.name = element.closest("[data-variant]") ? `(${this.label.at(-1)})` : this.label; // practice has no numbers
    this.box = element.querySelector(".box");
    this.line = element.querySelector(".reading");
    this.options = [...element.querySelectorAll("[type=radio], [type=checkbox]")];
    element.addEventListener("input", () => this.line?.classList.add("stale"));
    this.longest = Number(this.box?.dataset.longest ?? Infinity);
    if (this.box?.type !== "textarea") return;
    element.addEventListener("input", () => this.fit());
    addEventListener("resize", () => this.fit());
    this.fit();
  }

  // Says what is wrong if the text is too long to be saved. Characters are counted as Python counts them.
  get excess() {
    const over = [...this.text].length - this.longest;
    return over > 0 ? fill(words.saving.too_long, { label: this.name, count: over }) : "";
  }

  // Grows a box for prose to hold its text.
  fit() {
    const { box } = this;
    const place = scrollY;
    box.style.minHeight = "";
    box.style.minHeight = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
    scrollTo({ top: place, behavior: "instant" });
    box.setCustomValidity(this.excess);
    this.show({ state: "read", text: "", suggestions: [] });
  }

  get text() {
    // Half of a surrogate pair is not valid JSON, and would hold up every other answer.
    if (this.box) return this.box.value.replace(/\p{Surrogate}/gu, "\ufffd");
    return this.options.filter((option) => option.checked).map((option) => option.value).join(",");
  }

  set text(text) {
    if (this.box) this.box.value = text;
    this.box?.dispatchEvent(new Event("rewritten")); // for drawn.js
    for (const option of this.options) option.checked = text.split(",").includes(option.value);
    this.line?.replaceChildren();
    if (this.box?.type === "textarea") this.fit();
  }

  // The same words as reading_line in pieces.html.
  show({ state, text, suggestions }) {
    if (!this.line) return;
    const pieces = [];
    if (this.excess) state = "unsure";
    if (state === "read" && text) pieces.push(`${words.reading.read_as} `, tagged("samp", text));
    if (this.excess) pieces.push(this.excess);
    else if (state === "unsure") pieces.push(tagged("strong", words.reading.unclear), ` ${text}`);
    if (suggestions.length) {
      const [before, ...after] = words.reading.suggest.split("{choices}");
      const choices = suggestions.flatMap((choice) => [` ${words.reading.either} `, tagged("samp", choice)]).slice(1);
      pieces.push(` ${before}`, ...(after.length ? choices : []), ...after);
    }
    this.line.replaceChildren(...pieces);
    this.line.className = `reading ${state}`;
    this.box.ariaInvalid = state === "unsure" ? "true" : null;
  }
}

export function tagged(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function findFields() {
  return [...document.querySelectorAll("[data-label]")].map((element) => new Field(element));
}

// Enter goes to the next part. In the last box it submits the form, if `submits`.
export function enterMovesOn(fields, submits) {
  fields.forEach((field, at) => {
    field.element.addEventListener("keydown", (event) => {
      const next = fields[at + 1];
      if (event.key !== "Enter" || event.isComposing || event.target.type === "textarea" || (!next && submits)) return;
      event.preventDefault();
      (next?.box ?? next?.options[0])?.focus();
    });
  });
}

export class Refusal extends Error {}

export async function post(address, body) {
  const response = await fetch(address, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Refusal(reply.error), { status: response.status });
  return reply;
}
