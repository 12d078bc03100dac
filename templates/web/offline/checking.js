// Looks an answer up in what Python worked out for its part (kinds/lookup.py and offline/lookups.py).
import { fill } from "../static/fields.js";
import { READERS, Unreadable } from "./reading.js";
import words from "./words.js";

const BLANK = { verdict: "blank", marks: 0 };
export const letter = (at) => String.fromCharCode(97 + at);
const squeezed = (text) => text.normalize("NFKC").toLowerCase().replace(/(?<=\p{L})-(?=\p{L})|\.?\s*$|\s/gu, "");

// NaN is a formula with no value at a point where it needs none.
const inRanges = (x, ranges) => !ranges.length || Number.isNaN(x) || (x !== null && ranges.some(([low, high]) => low <= x && x <= high));
const fits = (item, wanted) => wanted?.length === item.length && item.every((x, at) => inRanges(x, wanted[at]));

// Says which of the pattern's items were found, and out of how many.
function compare(items, { pattern, spare }, part) {
  const left = [...items];
  const found = pattern.map((wanted, at) => {
    if (part.ordered) return at < items.length && fits(items[at], wanted);
    const place = left.findIndex((item) => fits(item, wanted));
    if (place >= 0 && !spare) left.splice(place, 1);
    return place >= 0;
  });
  const strays = spare ? items.filter((item) => ![...pattern, ...spare].some((wanted) => fits(item, wanted))) : [];
  const count = spare ? pattern.length + new Set(strays.map(String)).size : Math.max(pattern.length, items.length);
  const right = found.filter(Boolean).length;
  return { found, strays, right, count, isWhole: right === count };
}

function lookUp(items, part) {
  const matching = (known) => known.find((x) => compare(items, x, part).isWhole);
  const known = matching(part.known);
  if (known || !part.exact.length || part.reader === "number") return part.outcomes[known?.outcome ?? part.otherwise];
  const { right, count, strays } = compare(items, part.known[0], part);
  const isBetweenStops = strays.some((point) => point.some((x, side) => !part.stops[side].includes(x)));
  const isOutOfStep = part.shares && part.ordered && items.length !== part.exact.length;
  const clue = part.outcomes[matching(part.clues)?.outcome];
  if (isBetweenStops || isOutOfStep || clue?.verdict === "review") return undecided(words.offline.unknown, clue);
  if (!part.shares || !right) return clue ?? part.outcomes[part.otherwise];
  return { verdict: "partial", marks: (part.marks * right) / count, mistake: clue?.mistake, note: fill(words.note.cells, { right, count }) };
}

const undecided = (note, found) => ({ verdict: "review", marks: 0, note, mistake: found?.mistake });

// Whether a wider pattern than the key's takes in more of the answer.
function gains(items, pattern, part) {
  if (!pattern) return false;
  const wider = compare(items, { pattern, spare: part.known[0].spare }, part);
  return wider.isWhole || (part.shares && wider.right > compare(items, part.known[0], part).right);
}

// Withholds a verdict that follow-through or rounded working might overturn.
function withDoubts(found, items, part, earlier) {
  const given = part.parents.filter((at) => earlier[at].verdict !== "blank");
  const note = (text, places) => fill(text, { labels: places.map((at) => `(${letter(at)})`).join(", ") });
  const missed = given.filter((at) => earlier[at].verdict !== "correct");
  if (missed.length) return undecided(note(words.offline.follows, missed), found);
  const rounded = given.filter((at) => !earlier[at].isExact);
  const mayBeCredited = !found.mistake && part.outcomes.some((x) => x.mistake && x.marks); // as a known mistake
  if (rounded.length && (mayBeCredited || gains(items, part.carried, part))) return undecided(note(words.offline.carried, rounded), found);
  const isNamed = found.mistake && !part.shares; // which rounded working never overturns
  return !isNamed && gains(items, part.near, part) ? undecided(words.offline.near, found) : found;
}

function retype(part) {
  const variables = Object.keys(part.points[0] ?? {}).join(", ");
  return fill(words.offline[`retype_${part.reader}`] ?? words.offline.retype, { variables });
}

// Returns the items that a text is read as, or null if it must be retyped.
export function read(text, part) {
  try {
    return READERS[part.reader](text, part);
  } catch (error) {
    if (error instanceof Unreadable) return null;
    throw error;
  }
}

function checkPart(text, part, earlier) {
  if (/^[-–—?._\s]*$/.test(text)) return BLANK;
  const listed = part.texts.find(([x]) => x === text) ?? part.texts.find(([x]) => squeezed(x) === squeezed(text));
  const items = listed ? [] : read(text, part);
  if (!items) return undecided(retype(part));
  const found = listed ? part.outcomes[listed[1]] : lookUp(items, part);
  const mayBePercentage = part.context.share && items.flat().some((x) => x > 1 && x <= 100);
  if (mayBePercentage && !found.mistake) return undecided(words.offline.percent);
  const cells = part.reader === "cells" ? compare(items, part.known[0], part).found : [];
  const isExact = String(items.map(String).sort()) === String(part.exact.map(String).sort());
  const isSettled = found.verdict === "correct" || found.verdict === "review";
  return { ...(isSettled ? found : withDoubts(found, items, part, earlier)), cells, isExact };
}

// Returns an outcome for each part. "review" means that the page cannot tell.
export function check(texts, parts) {
  const outcomes = [];
  parts.forEach((part, at) => outcomes.push(checkPart(texts[at], part, outcomes)));
  return outcomes;
}
