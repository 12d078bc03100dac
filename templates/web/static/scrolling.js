// Safari does not let the keyboard reach a table or an equation that is too wide for the page.
const observer = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});

export function watchScrolling(root) {
  for (const element of root.querySelectorAll(".table, .equation")) observer.observe(element);
}

watchScrolling(document);
