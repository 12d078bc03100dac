// Shows what the address asks for: the index (#), a question (#/ID), one variant (#/ID/3), or any that
// suits a choice (#?topic=roc, #?missed, #?mixed). The choice stays in the address, for the next question.
import { fill, tagged } from "../static/fields.js";
import { forget, lastAttempt, newAttempt, nextQuestion, nextVariant, recentScore, save, standings, storage } from "./progress.js";
import { runQuestion } from "./question.js";
import site from "./site.js";
import words from "./words.js";

const MOST_MISSED = 8;
const [home, shown, search] = ["home", "shown", "search"].map((id) => document.getElementById(id));
const title = document.title;
let awaited = null; // the variant that is being loaded, and what to do with it

function showProgress() {
  const known = standings();
  const missed = [];
  for (const topic of home.querySelectorAll("[data-topic]")) {
    const rows = [...topic.querySelectorAll("[data-id]")];
    const ids = rows.map((row) => row.dataset.id);
    rows.forEach((row, at) => {
      const standing = known.get(ids[at]) ?? "";
      topic.querySelector(".segments").children[at].className = standing;
      Object.assign(row.querySelector(".chip"), { className: `chip ${standing}`, textContent: words.practice[standing], hidden: !standing });
      if (standing === "missed") missed.push(Object.assign(row.querySelector("a").cloneNode(true), { className: "chip" }));
    });
    const figures = { right: ids.filter((id) => known.get(id) === "right").length, count: ids.length, percent: Math.round(100 * recentScore(ids)) };
    topic.querySelector("p").textContent = ids.some((id) => known.has(id)) ? fill(words.practice.standing, figures) : words.practice.not_started;
  }
  const more = missed.length > MOST_MISSED ? [fill(words.practice.more, { count: missed.length - MOST_MISSED })] : [];
  const card = home.querySelector(".card.missed");
  card.hidden = !missed.length;
  card.querySelector("ul").replaceChildren();
  for (const entry of [...missed.slice(0, MOST_MISSED), ...more]) card.querySelector("ul").appendChild(tagged("li", "")).append(entry);
  document.getElementById("progress").hidden = !known.size;
  document.getElementById("not-kept").hidden = storage.works;
}

function showMatches() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const topic of home.querySelectorAll("[data-topic]")) {
    for (const row of topic.querySelectorAll("[data-id]")) {
      const text = `${topic.querySelector("h3").textContent} ${row.textContent}`.toLowerCase();
      row.hidden = !wanted.every((word) => text.includes(word));
    }
    topic.hidden = !topic.querySelector("[data-id]:not([hidden])");
    topic.querySelector("details").open = wanted.length > 0;
  }
  document.getElementById("no-match").hidden = !!home.querySelector("[data-topic]:not([hidden])");
}

function showVariant(variant, attempt, question, choice) {
  shown.innerHTML = variant.html;
  document.title = shown.querySelector("h1 .name").textContent;
  const onward = new URLSearchParams(String(choice) || { topic: question.topic });
  onward.set("after", question.id);
  for (const link of shown.querySelectorAll("[data-onward]")) link.href = `#?${onward}`;
  shown.querySelector("[data-again]").href = address(choice, question.id);
  runQuestion(shown, variant, attempt);
  shown.querySelector("h1").focus();
  scrollTo(0, 0);
}

const address = (choice, ...path) => `#/${path.map(encodeURIComponent).join("/")}${String(choice) && `?${choice}`}`;

function route() {
  const [path, query = ""] = location.hash.slice(1).split("?");
  const [, id, asked] = path.split("/");
  const choice = new URLSearchParams(query);
  const question = id ? site.questions.find((x) => encodeURIComponent(x.id) === id) : query && nextQuestion(choice, choice.get("after"));
  choice.delete("after");
  awaited = null;
  home.hidden = !!question;
  document.body.classList.toggle("wide", !question);
  shown.replaceChildren(question ? tagged("p", words.offline.loading) : "");
  if (!question) {
    document.title = title;
    return showProgress();
  }
  const isNamed = /^[1-9]\d*$/.test(asked) && asked <= question.variants;
  const number = isNamed ? Number(asked) : nextVariant(question);
  const attempt = (isNamed && lastAttempt(question, number)) || newAttempt(question, number);
  save(attempt);
  history.replaceState(null, "", address(choice, question.id, number));
  const request = (awaited = { id: question.id, number, show: (variant) => showVariant(variant, attempt, question, choice) });
  const script = document.createElement("script");
  script.src = `${site.folder}/questions/${encodeURIComponent(question.id)}/${number}.js?v=${question.version}`;
  script.onload = script.onerror = () => {
    script.remove();
    if (awaited === request) shown.replaceChildren(Object.assign(tagged("p", words.offline.not_loaded), { className: "banner bad" }));
  };
  document.head.append(script);
}

// Each variant's file calls this.
window.quizgenVariant = (variant) => {
  if (awaited?.id !== variant.id || awaited.number !== variant.number) return;
  awaited.show(variant);
  awaited = null;
};

addEventListener("hashchange", route);
search.addEventListener("input", showMatches);
document.querySelector("#progress button").addEventListener("click", () => {
  forget();
  showProgress();
});
// Following it would change the address, and so leave the question.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  (home.hidden ? shown : home).querySelector("h1")?.focus();
});
route();
