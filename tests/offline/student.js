// Answers questions on the open page through its boxes and buttons, and returns what the page then shows.
async function answerAll(jobs) {
  const fresh = async (address) => {
    localStorage.clear();
    history.replaceState(null, "", address);
    const shown = document.getElementById("shown");
    dispatchEvent(new Event("hashchange"));
    await new Promise((done) => new MutationObserver(done).observe(shown, { childList: true }));
  };
  const type = (part, text) => {
    const box = part.querySelector(".box");
    if (box) box.value = text;
    for (const option of part.querySelectorAll("[type=radio], [type=checkbox]")) option.checked = text.split(",").includes(option.value);
    (box ?? part.querySelector("input")).dispatchEvent(new Event("input", { bubbles: true }));
  };
  const seen = (part) => {
    const verdict = part.querySelector(".verdict");
    return { verdict: verdict?.classList[1] ?? "blank", marks: verdict?.querySelector(".outcome span").textContent ?? "", text: verdict?.textContent ?? "" };
  };
  const results = [];
  document.body.hidden = true; // laying the page out would take most of the time
  for (const { address, trials } of jobs) {
    for (const [at, texts] of trials.entries()) {
      if (!at || document.querySelector(".is-solved")) await fresh(address);
      const parts = [...document.querySelectorAll("[data-label]")];
      parts.forEach((part, place) => type(part, texts[place]));
      document.querySelector("[name=check]").click();
      results.push(parts.map(seen));
    }
  }
  return results;
}
