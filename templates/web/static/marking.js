// The marking pages' keys, and moving between answers without a reload. Each key presses the control
// that names it in `data-key`, so the pages also work with a mouse alone, or without this script.
const HOLD_EVERY = 30000;
const PATIENCE = 120000;
const main = document.getElementById("main");
const byId = (id) => document.getElementById(id);
const drafts = new Map(); // what was entered and not saved, by answer
let picked = -1; // among the comments on offer

const draftName = (form) => [form.dataset.hold, form.sheet.value, form.version.value, "second" in form.elements].join();
const ticks = (form) => [...form.querySelectorAll("[name=item], [name=none]")];

function showTotal() {
  const form = byId("decision");
  const { start, outOf } = form.dataset;
  const typed = form.marks.value.trim();
  const ticked = ticks(form).filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.worth ?? 0), Number(start));
  const isKnown = start !== "" && (ticked.length || "automatic" in form.dataset);
  const total = Math.round(100 * Math.min(Math.max(sum, 0), outOf)) / 100;
  byId("total").value = typed || (isKnown ? total : "–");
}

function offerComments() {
  const words = byId("comment").value.split("\n").at(-1).toLowerCase().split(/\s+/);
  picked = -1;
  for (const button of byId("comments")?.children ?? []) {
    button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
    button.classList.remove("picked");
  }
}

// The comment takes the place of the line being typed, or of the one picked before.
function pickComment(button) {
  const box = byId("comment");
  const before = byId("comments").querySelector(".picked");
  const kept = before ? box.value.length - before.textContent.length : box.value.lastIndexOf("\n") + 1;
  box.value = box.value.slice(0, kept) + button.textContent;
  before?.classList.remove("picked");
  button.classList.add("picked");
  button.scrollIntoView({ block: "nearest" });
}

function stepComments(step) {
  const offered = [...(byId("comments")?.children ?? [])].filter((button) => !button.hidden);
  if (!offered.length || picked + step < 0) return false;
  picked = Math.min(picked + step, offered.length - 1);
  pickComment(offered[picked]);
  return true;
}

function keepDraft() {
  const form = byId("decision");
  if (form) drafts.set(draftName(form), new FormData(form));
}

function prepare() {
  const form = byId("decision");
  (main.querySelector("[autofocus]") ?? form)?.focus({ preventScroll: Boolean(form) });
  for (const id of ["full", "back", "comments"]) byId(id)?.removeAttribute("hidden");
  byId("back")?.toggleAttribute("disabled", !history.state?.depth);
  if (!form) return;
  const draft = drafts.get(draftName(form));
  if (draft) {
    for (const box of ticks(form)) box.checked = draft.getAll(box.name).includes(box.value);
    for (const name of ["marks", "comment"]) form[name].value = draft.get(name);
  }
  offerComments();
  showTotal();
}

function warn(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: false }).scrollIntoView({ block: "nearest" });
}

async function go(address, { body, isReturn = false, isSave = false } = {}) {
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  keepDraft();
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(PATIENCE) });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const page = fresh.getElementById("page");
    if (!page) return warn(fresh.querySelector("main p")?.textContent ?? "That did not work. Try again.");
    if (isSave) drafts.delete(draftName(byId("decision")));
    const depth = history.state?.depth ?? 0;
    if (!isReturn && page.dataset.address !== byId("page").dataset.address) history.pushState({ depth: depth + 1 }, "", page.dataset.address);
    byId("page").replaceWith(page);
    byId("spoken").textContent = byId("whose").textContent;
    scrollTo(0, 0);
    prepare();
  } catch {
    warn("The server did not answer, so this may not be saved. What you entered is still here: try again.");
  } finally {
    main.ariaBusy = null;
  }
}

function press(control) {
  if (control.matches("textarea, input:not([type=checkbox])")) {
    control.focus();
    if (control.matches("input")) control.select();
    else control.setSelectionRange(control.value.length, control.value.length);
  } else control.click();
}

// Returns whether the key was used.
function useKey({ key, target, shiftKey, repeat }) {
  const form = byId("decision");
  const isLetterAfterMark = target === form?.marks && /^[a-z]$/i.test(key); // a mark has no letters
  const isTyping = target.matches("textarea, input:not([type=checkbox])") && !isLetterAfterMark;
  if (key === "Enter" && !shiftKey && !target.matches("a, button, summary") && (target.form ?? form)) {
    if (!repeat) (target.form ?? form).requestSubmit();
    return true;
  }
  if (isTyping && form) {
    if (key === "Escape") form.focus({ preventScroll: true });
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    return Boolean(step) && target.id === "comment" && stepComments(step);
  }
  if ((isTyping && key !== "Escape") || (key === "Enter" && target.matches("a, button, summary"))) return repeat && key === "Enter";
  if (form && !ticks(form).length && /^[\d.,]$/.test(key)) {
    press(form.marks); // with no rubric, a digit begins the mark
    return false;
  }
  const control = main.querySelector(`[data-key="${CSS.escape(key.length === 1 ? key.toLowerCase() : key)}"]`);
  if (control && !repeat) press(control);
  return Boolean(control);
}

function start() {
  history.replaceState(history.state ?? { depth: 0 }, "", byId("page").dataset.address + location.hash);
  addEventListener("popstate", (event) => event.state && go(location.href, { isReturn: true }));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    // A key pressed before the next answer has come must not fall on it unseen.
    if (main.ariaBusy || useKey(event)) event.preventDefault();
  });
  main.addEventListener("submit", (event) => {
    const form = event.target;
    if (!("swap" in form.dataset)) return;
    event.preventDefault();
    const fields = new URLSearchParams(new FormData(form));
    if (form.method === "post") go(form.action, { body: fields, isSave: form.id === "decision" });
    else go(`${form.action}?${fields}`);
  });
  main.addEventListener("click", (event) => {
    const control = event.target.closest("a[data-swap], button[type=button]");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (control.href) return go(control.href);
    if (control.id === "back") return history.back();
    const form = byId("decision");
    if (control.id !== "full") pickComment(control);
    else if (ticks(form).length) tickFullMarks(form);
    else form.marks.value = fullMarks(form);
    form.focus({ preventScroll: true });
    showTotal();
  });
  main.addEventListener("input", ({ target }) => {
    byId("preview")?.remove(); // it no longer shows what the form says
    if (target.form?.id !== "decision") return;
    if (target.id === "comment") offerComments();
    if (ticks(target.form).includes(target)) {
      target.form.marks.value = ""; // or it would win over the ticks
      for (const box of ticks(target.form)) if (target.checked && box.name !== target.name) box.checked = false;
    }
    showTotal();
  });
  setInterval(() => {
    const form = byId("decision");
    if (!form || document.hidden) return;
    const body = new URLSearchParams({ token: form.token.value, sheet: form.sheet.value });
    fetch(form.dataset.hold, { method: "POST", body }).catch(() => {}); // the next save reports any trouble
  }, HOLD_EVERY);
  prepare();
}

const fullMarks = (form) => Math.round(100 * form.dataset.outOf) / 100;

// Ticks the items that earn marks if they make up full marks exactly, so that feedback shows them as earned.
function tickFullMarks(form) {
  const earning = ticks(form).filter((box) => box.dataset.worth > 0);
  const sum = earning.reduce((total, box) => total + Number(box.dataset.worth), Number(form.dataset.start));
  const isExact = form.dataset.start !== "" && Math.abs(sum - form.dataset.outOf) < 1e-9;
  if (isExact) for (const box of ticks(form)) box.checked = earning.length ? earning.includes(box) : box.name === "none";
  form.marks.value = isExact ? "" : fullMarks(form);
}

if (byId("page")) start();
