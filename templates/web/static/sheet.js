// Saves answers as they are typed. An answer is called saved only when the server has sent it back.
//
// Each edit is stamped with the time by the server's clock, and the server keeps the latest stamp.
// So a save can be repeated, overtaken, or raced by another tab, and the answer typed last still wins.
import { Refusal, enterMovesOn, findFields, post } from "./fields.js";
import { localise } from "./times.js";
import words from "./words.js";

const PAUSE = 500;
const RETRY = 2000;
const LOOK_WHILE_WAITING = 3000;
const LOOK = 10000;
const LAST_SECONDS = 10000;
const WARNING = 5 * 60000;

const byId = (id) => document.getElementById(id);
const { address, live } = byId("live").dataset;
const loaded = JSON.parse(live);
const fields = findFields();
const form = document.querySelector("form");

let server = loaded; // its last word
let offset = loaded.now - Date.now();
let trouble = "";
let isLinkDead = false;
let notice = "";
let wasUnsaved = false;
let timer;
let saving = null;
const unsaved = new Map(); // label: {text, stamp}
const unread = new Set(); // labels whose answer came from another window

// As Python's str.format, for which the wording is checked.
const fill = (text, values) => text.replace(/\{\{|\}\}|\{(\w+)\}/g, (found, name) => (name ? values[name] : found[0]));
const now = () => Date.now() + offset;
const held = (label) => server.answers[label] ?? { text: "", stamp: 0 };

// Unsaved answers are also kept in the browser, so that they outlast a reload without a connection.
const drawer = {
  prefix: `quizgen:${loaded.drawer}:`,
  use(action) {
    try {
      return action(localStorage);
    } catch {
      return undefined; // storage is switched off or full; leaving the page still asks first
    }
  },
  put: (label, edit) => drawer.use((storage) => storage.setItem(drawer.prefix + label, JSON.stringify(edit))),
  get: (label) => drawer.use((storage) => JSON.parse(storage.getItem(drawer.prefix + label))),
  labels: () =>
    drawer.use((storage) =>
      Object.keys(storage).flatMap((key) => (key.startsWith(drawer.prefix) ? key.slice(drawer.prefix.length) : [])),
    ) ?? [],
  clear(label, stamp) {
    if (drawer.get(label)?.stamp <= stamp) drawer.use((storage) => storage.removeItem(drawer.prefix + label));
  },
};

function edited(field) {
  const { label, text } = field;
  const stamp = Math.max(Math.round(now()), held(label).stamp + 1, (unsaved.get(label)?.stamp ?? 0) + 1);
  unsaved.set(label, { text, stamp });
  drawer.put(label, { text, stamp });
  notice = "";
  show();
  syncIn(!field.box || (server.deadline && server.deadline - now() < LAST_SECONDS) ? 0 : PAUSE);
}

function syncIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(sync, delay);
}

// An answer that is too long is held back, or its refusal would hold up the others.
function outgoing() {
  const fitting = [...unsaved].filter(([label]) => !fields.find((field) => field.label === label)?.excess);
  return Object.fromEntries([...[...unread].map((label) => [label, held(label)]), ...fitting]);
}

function sync() {
  saving ??= exchange().finally(() => {
    saving = null;
    show();
    syncIn(nextDelay());
  });
  return saving;
}

function nextDelay() {
  const jitter = 1 + Math.random() / 2; // or a class that started together would keep arriving together
  if (isLinkDead) return LOOK * jitter;
  if (trouble) return RETRY * jitter;
  if (server.state !== "open") return (server.state === "waiting" ? LOOK_WHILE_WAITING : LOOK) * jitter;
  if (Object.keys(outgoing()).length) return 100;
  return Math.min(LOOK * jitter, server.deadline ? Math.max(server.deadline - now(), 0) + 500 * jitter : Infinity);
}

async function exchange() {
  try {
    server = await post(address, outgoing());
  } catch (error) {
    trouble = error instanceof Refusal ? error.message : words.saving.unreachable;
    isLinkDead ||= error.status === 404;
    if (isLinkDead) byId("answers")?.toggleAttribute("disabled", true);
    return;
  }
  trouble = "";
  isLinkDead = false;
  offset = server.now - Date.now();
  unread.clear();
  settle();
  byId("answers")?.toggleAttribute("disabled", server.state !== "open" || loaded.state !== "open");
  // A page with unsaved answers stays as it is, so that they can be shown to the teacher.
  if (server.state !== loaded.state && (server.state === "open" || !unsaved.size)) location.reload();
  else if (!fields.length && server.times !== loaded.times) location.reload();
  showEnd();
}

// The teacher may move the end while the page is open.
function showEnd() {
  const line = byId("ends");
  if (!line) return;
  line.hidden = !server.deadline;
  line.querySelector("time").dateTime = new Date(server.deadline).toISOString();
  localise(line);
}

// Brings the page into line with what the server holds.
function settle() {
  for (const [label, edit] of unsaved) {
    if (held(label).stamp < edit.stamp) continue;
    unsaved.delete(label);
    drawer.clear(label, edit.stamp);
  }
  for (const field of fields.filter(({ label }) => !unsaved.has(label))) {
    const { text, stamp } = held(field.label);
    if (field.text !== text && (field.seen !== stamp || field.seenText !== text)) {
      field.text = text;
      // An answer from the teacher's file keeps the stamp of the one that it replaces.
      notice = fill(field.seen === stamp ? words.saving.replaced : words.saving.changed, { label: field.label });
      if (field.label in server.answers) unread.add(field.label);
    }
    Object.assign(field, { seen: stamp, seenText: text });
    if (server.readings?.[field.label]) field.show(server.readings[field.label]);
  }
}

function show() {
  const isOpen = server.state === "open";
  const lost = [...unsaved].filter(([label, edit]) => edit.text !== held(label).text);
  const excess = fields.find((field) => unsaved.has(field.label) && field.excess)?.excess;
  let alert = excess || notice;
  const list = lost.map(([label, edit]) => `${label}: ${edit.text || words.saving.cleared}`).join("; ");
  if (isLinkDead) {
    alert = words.saving.dead_link_help + (list && ` ${words.saving.type_again} ${list}`);
  } else if (!isOpen && lost.length) {
    alert = `${words.saving.too_late} ${list}`;
  } else if (trouble && unsaved.size) {
    alert = fill(words.saving.retrying, { labels: [...unsaved.keys()].join(", "), reason: trouble });
  }
  if (byId("alert").textContent !== alert) byId("alert").textContent = alert;
  // A screen reader hears the alert come, but not go.
  if (trouble && unsaved.size) wasUnsaved = true;
  if (wasUnsaved && byId("spoken")) byId("spoken").textContent = unsaved.size ? "" : words.saving.all_saved;
  if (!unsaved.size) wasUnsaved = false;
  const [text, tone] = isLinkDead ? [words.saving.dead_link, "bad"] : !unsaved.size
    ? trouble ? [words.saving.offline, "missed"] : [words.saving.saved, "right"]
    : trouble || excess || !isOpen ? [words.saving.not_saved, "bad"] : [words.saving.busy, "busy"];
  if (byId("saving")) Object.assign(byId("saving"), { textContent: text, className: `chip ${tone}`, hidden: false });
}

function tick() {
  const clock = byId("clock");
  clock.hidden = !server.deadline || server.state !== "open";
  if (clock.hidden) return;
  const left = Math.max(server.deadline - now(), 0);
  const minutes = Math.floor(left / 60000);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const time = minutes >= 60
    ? fill(words.saving.hours, { hours: Math.floor(minutes / 60), minutes: two(minutes) })
    : `${minutes}:${two(left / 1000)}`;
  clock.textContent = fill(words.saving.time_left, { time });
  if (left < WARNING && !clock.classList.contains("missed")) byId("spoken").textContent = clock.textContent;
  clock.classList.toggle("missed", left < WARNING);
}

async function finish(event) {
  event.preventDefault();
  await saving;
  if (unsaved.size) await sync();
  if (!unsaved.size) location.assign(form.dataset.check);
}

function start() {
  for (const label of drawer.labels()) if (drawer.get(label)) unsaved.set(label, drawer.get(label));
  for (const field of fields) {
    const kept = unsaved.get(field.label);
    Object.assign(field, { seen: held(field.label).stamp, seenText: held(field.label).text });
    field.element.addEventListener("input", () => edited(field));
    if (server.state !== "open") continue;
    if (field.box ? field.box.value !== field.box.defaultValue : field.text !== held(field.label).text) {
      edited(field); // before this script had loaded
    } else if (kept?.stamp > field.seen) {
      field.text = kept.text;
    }
  }
  settle();
  show();
  syncIn(unsaved.size ? 0 : nextDelay());
  addEventListener("online", sync);
  document.addEventListener("visibilitychange", sync);
  addEventListener("pageshow", (event) => event.persisted && sync());
  if (server.state !== "open") return;
  // Sent even if the tab is closing, when an ordinary request would be dropped.
  addEventListener("pagehide", () => {
    const body = new Blob([JSON.stringify(outgoing())], { type: "application/json" });
    if (unsaved.size) navigator.sendBeacon(address, body);
  });
  addEventListener("beforeunload", (event) => unsaved.size && server.state === "open" && event.preventDefault());
  form.addEventListener("submit", finish);
  enterMovesOn(fields, false);
  for (const element of document.querySelectorAll(".scripted")) element.hidden = false;
  tick();
  setInterval(tick, 500);
}

start();
