// What the student has done, kept in this browser.
import site from "./site.js";

const NAME = `quizgen ${location.pathname.replace(/index\.html$/, "")}`;
const RECENT = 5; // the attempts from which a topic's score is worked out
const MOST_ANSWERED = 50; // the attempts whose typed answers are kept
const MOST_ATTEMPTS = 2000;
const WEIGHTS = { missed: 6, new: 3, right: 1 };

let attempts = []; // in the order in which they were last worked on
export const storage = { works: true };

// Reads afresh each time, as another tab may have written.
function load() {
  try {
    const stored = storage.works ? JSON.parse(localStorage.getItem(NAME) ?? "[]") : attempts;
    attempts = stored.filter((x) => Array.isArray(x?.firsts));
  } catch (error) {
    storage.works = error instanceof SyntaxError || error instanceof TypeError; // damaged, not refused
  }
  return attempts;
}

function store(kept) {
  attempts = kept;
  try {
    localStorage.setItem(NAME, JSON.stringify(kept));
  } catch {
    storage.works = false;
  }
}

export const forget = () => store([]);

// `firsts` holds, for each part, the marks at its first try and what it is worth.
export function newAttempt({ id, version }, number) {
  return { key: Math.random(), id, version, number, firsts: [], answers: [], ticks: [], isRevealed: false };
}

export function lastAttempt({ id, version }, number) {
  return load().findLast((x) => x.id === id && x.version === version && x.number === number && x.answers);
}

export function save(attempt) {
  const all = [...load().filter((x) => x.key !== attempt.key), attempt].slice(-MOST_ATTEMPTS);
  store(all.map((x, at) => (at < all.length - MOST_ANSWERED ? { ...x, answers: null, ticks: null } : x)));
}

// An attempt that is right so far, but not finished, says nothing yet.
const isMissed = (attempt) => attempt.firsts.some((x) => x && x[0] < x[1]);
const isTelling = (attempt) => isMissed(attempt) || attempt.isRevealed;
const telling = () => load().filter(isTelling).sort((a, b) => a.tried - b.tried);

// Returns "right" or "missed" by question, as when it was last tried.
export const standings = () => new Map(telling().map((x) => [x.id, isMissed(x) ? "missed" : "right"]));

export function recentScore(ids) {
  const firsts = telling().filter((x) => ids.includes(x.id)).slice(-RECENT).flatMap((x) => x.firsts.filter(Boolean));
  const total = (side) => firsts.reduce((sum, x) => sum + x[side], 0);
  return total(1) ? total(0) / total(1) : 1;
}

// Favours what was missed, then what is new and easy.
export function nextQuestion(choice, after) {
  const known = standings();
  const standing = (x) => known.get(x.id) ?? "new";
  const isChosen = (x) => [null, x.topic].includes(choice.get("topic")) && (!choice.has("missed") || standing(x) === "missed");
  const chosen = site.questions.filter(isChosen);
  const offered = chosen.length > 1 ? chosen.filter((x) => x.id !== after) : chosen;
  const weight = (x) => WEIGHTS[standing(x)] / (standing(x) === "new" ? x.level : 1);
  let left = Math.random() * offered.reduce((sum, x) => sum + weight(x), 0);
  return offered.find((x) => (left -= weight(x)) <= 0) ?? offered[0];
}

// Returns a variant that has not been seen, or else the one that was seen longest ago.
export function nextVariant({ id, version, variants }) {
  const seen = load().filter((x) => x.id === id && x.version === version).map((x) => x.number);
  const numbers = Array.from({ length: variants }, (_, at) => at + 1);
  const fresh = numbers.filter((x) => !seen.includes(x));
  return fresh[Math.floor(Math.random() * fresh.length)] ?? numbers.sort((a, b) => seen.lastIndexOf(a) - seen.lastIndexOf(b))[0];
}
