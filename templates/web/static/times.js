// The server writes times in its own zone, which may not be the reader's.
export function localise(root) {
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const needsDay = "dated" in time.dataset || at.toDateString() !== new Date().toDateString();
    const day = needsDay ? { day: "numeric", month: "short" } : {};
    time.textContent = at.toLocaleString([], { hour: "2-digit", minute: "2-digit", ...day });
  }
}

localise(document);
