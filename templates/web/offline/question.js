// Runs one attempt at a variant: checks the answers, shows the solution, and takes the student's own marks.
import { setUpDrawn } from "../static/drawn.js";
import { enterMovesOn, fill, findFields, tagged } from "../static/fields.js";
import { watchScrolling } from "../static/scrolling.js";
import { check, letter, read } from "./checking.js";
import { save } from "./progress.js";
import words from "./words.js";

const short = (marks) => Number(marks.toFixed(2));
const score = (marks, outOf) => fill(words.practice.score, { marks: short(marks), out_of: short(outOf) });

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// As the verdict macro of pieces.html.
function verdictBox(outcome, part, isRevealed) {
  const isOpen = outcome.verdict === "review";
  const heading = tagged("b", isOpen ? words.practice.not_marked : words.verdict[outcome.verdict]);
  const lines = [element("p", "outcome", heading, tagged("span", isOpen ? "" : score(outcome.marks, part.marks)))];
  if (outcome.note && !(isOpen && isRevealed && part.byHand)) lines.push(tagged("p", outcome.note));
  if (outcome.mistake && part.feedback[outcome.mistake]) {
    const feedback = Object.assign(element("span", ""), { innerHTML: part.feedback[outcome.mistake] });
    lines.push(element("p", "", tagged("b", `${isOpen ? words.offline.also_mistake : words.feedback.mistake}: `), feedback));
  }
  return element("div", `verdict ${outcome.verdict}`, ...lines);
}

function showReading(field, part) {
  if (field.box?.type !== "text") return;
  const items = ["number", "list"].includes(part.reader) && read(field.text, part);
  const shown = (items || []).map((item) => item.map((x) => Number(Number.isInteger(x) ? x : x.toPrecision(6))).join(", "));
  const text = shown.map((x, at) => (items[at].length > 1 ? `(${x})` : x)).join(", ");
  field.show({ state: "read", text: text === field.text.trim() ? "" : text, suggestions: [] });
}

export function runQuestion(holder, { parts }, attempt) {
  const fields = findFields();
  const [form, banner] = [holder.querySelector("form"), holder.querySelector("#result")];
  const marked = () => check(fields.map((field) => field.text), parts);

  function ownMarks(at) {
    const { rubric, marks } = parts[at];
    const earned = (rubric.length ? rubric : [marks]).reduce((sum, x, item) => sum + (attempt.ticks[at]?.[item] ? x : 0), 0);
    return Math.max(0, Math.min(marks, Number(earned.toFixed(9))));
  }

  function showOutcomes(outcomes) {
    const marks = outcomes.map((x, at) => (x.verdict === "review" && attempt.isRevealed ? ownMarks(at) : x.marks));
    const open = outcomes.flatMap((x, at) => (x.verdict === "review" && !attempt.ticks[at] ? [at] : []));
    fields.forEach((field, at) => {
      const isShown = attempt.isRevealed || outcomes[at].verdict !== "blank";
      const verdict = marks[at] === parts[at].marks ? "correct" : marks[at] ? "partial" : "wrong";
      const outcome = attempt.ticks[at] ? { verdict, marks: marks[at] } : outcomes[at];
      field.element.querySelector(".checked").replaceChildren(isShown ? verdictBox(outcome, parts[at], attempt.isRevealed) : "");
      field.element.querySelectorAll(".cells input").forEach((cell, place) => cell.classList.toggle("right", !!outcomes[at].cells?.[place]));
    });
    const [total, outOf] = [marks, parts.map((x) => x.marks)].map((each) => each.reduce((a, b) => a + b));
    const isRight = total === outOf && !open.length;
    const unmarked = open.length ? fill(words.offline.unmarked, { labels: open.map((at) => `(${letter(at)})`).join(", ") }) : "";
    const advice = !attempt.isRevealed ? words.practice.retry : open.length ? words.practice.compare : words.practice.revealed;
    banner.replaceChildren(tagged("b", `${isRight ? words.practice.all_correct : words.practice.marks}: ${score(total, outOf)}.`), ` ${unmarked} ${advice}`);
    banner.classList.toggle("good", isRight);
    banner.hidden = false;
    form.elements.check.textContent = words.practice.check_again;
  }

  function offerTicks(at, outcomes) {
    const template = fields[at].element.querySelector("template");
    template.after(template.content);
    const ticks = [...fields[at].element.querySelectorAll(".ticks input")];
    ticks.forEach((tick, item) => {
      tick.checked = !!attempt.ticks[at]?.[item];
      tick.addEventListener("input", (event) => {
        event.stopPropagation();
        attempt.ticks[at] = ticks.map((x) => x.checked);
        if (attempt.ownFirsts.includes(at)) attempt.firsts[at] = [ownMarks(at), parts[at].marks];
        save(attempt);
        showOutcomes(outcomes);
      });
    });
  }

  function reveal(outcomes) {
    for (const control of form.querySelectorAll("input, textarea")) control.disabled = true;
    for (const solved of holder.querySelectorAll(".solved")) solved.hidden = false;
    holder.querySelector(".unsolved").hidden = true;
    form.classList.add("is-solved");
    fields.forEach((field, at) => {
      field.element.querySelectorAll(".why").forEach((why, place) => {
        const option = field.options[place].closest(".option");
        option.classList.toggle("right", why.dataset.right === "1");
        option.querySelector("span").append(why);
      });
      if (field.options.length) field.element.querySelector(".options:not(.pictured)")?.setAttribute("class", "options");
      if (outcomes[at].verdict === "review") offerTicks(at, outcomes);
    });
  }

  // Only a part's first answer that can be judged counts for progress. A part given up on is missed.
  function submit(givesUp) {
    if (attempt.isRevealed) return;
    const outcomes = marked();
    const isDone = (x, at) => x.verdict === "correct" || (parts[at].byHand && x.verdict !== "blank");
    attempt.isRevealed = givesUp || outcomes.every(isDone);
    attempt.ownFirsts = outcomes.flatMap((x, at) => (x.verdict === "review" && !attempt.firsts[at] ? [at] : []));
    outcomes.forEach((x, at) => {
      if (attempt.isRevealed || !["blank", "review"].includes(x.verdict)) attempt.firsts[at] ??= [x.marks, parts[at].marks];
    });
    attempt.tried = Date.now();
    save(attempt);
    if (attempt.isRevealed) reveal(outcomes);
    showOutcomes(outcomes);
    banner.focus();
  }

  fields.forEach((field, at) => {
    field.text = attempt.answers[at] ?? "";
    showReading(field, parts[at]);
    field.element.addEventListener("input", () => {
      field.element.querySelector(".checked").replaceChildren();
      for (const cell of field.element.querySelectorAll(".cells .right")) cell.classList.remove("right");
      showReading(field, parts[at]);
      attempt.answers[at] = field.text;
      save(attempt);
    });
  });
  setUpDrawn(holder);
  watchScrolling(holder);
  enterMovesOn(fields, true);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(false);
  });
  form.elements.reveal.addEventListener("click", () => submit(true));
  if (!attempt.isRevealed) return;
  const outcomes = marked();
  reveal(outcomes);
  showOutcomes(outcomes);
}
