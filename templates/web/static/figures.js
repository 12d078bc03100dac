// Gives every figure a button that shows it large, in a dialog that scrolls.
const pieces = document.getElementById("enlarging")?.content;
const FIGURES = ":is(.statement, .working, .ask, .option, .model, .verdict, .drawn) img:not(.enlargeable)";

function enlarge(figure) {
  const dialog = pieces.querySelector("dialog").cloneNode(true);
  const large = Object.assign(new Image(), { src: figure.src, alt: figure.alt });
  large.style.width = `clamp(${figure.naturalWidth}px, 100%, ${2 * figure.naturalWidth}px)`;
  dialog.ariaLabel = dialog.lastChild.ariaLabel = figure.alt;
  dialog.lastChild.append(large);
  dialog.firstChild.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

function addButtons() {
  for (const figure of document.querySelectorAll(FIGURES)) {
    const button = pieces.querySelector(".enlarge").cloneNode(true);
    button.addEventListener("click", () => enlarge(figure));
    button.addEventListener("keydown", (event) => event.stopPropagation()); // or Enter would go to the next part
    // A tap on an option's figure chooses the option.
    if (!figure.closest("label")) figure.addEventListener("click", () => enlarge(figure));
    figure.classList.add("enlargeable");
    const holder = Object.assign(document.createElement("span"), { className: "figure" });
    figure.replaceWith(holder);
    holder.append(figure, button);
  }
}

if (pieces) {
  addButtons();
  new MutationObserver(addButtons).observe(document.body, { childList: true, subtree: true });
}
