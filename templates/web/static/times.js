// The server writes times in its own zone, which may not be the reader's.
export function localise(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const at = new Date(time.dateTime);
    const needsDay = "dated" in time.dataset || at.toDateString() !== new Date().toDateString();
    const day = needsDay ? { day: "numeric", month: "short" } : {};
    if (at.getFullYear() !== new Date().getFullYear()) day.year = "numeric";
    time.textContent = at.toLocaleString([], { hour: "2-digit", minute: "2-digit", timeZoneName: "short", ...day });
  }
}

localise(document);
