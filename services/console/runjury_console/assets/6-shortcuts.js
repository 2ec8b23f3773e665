// A key presses the button or the link that names it. One that is held down, or pressed while a page loads, does not:
// it would mark a turn that nobody has seen.
document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (modified || event.repeat || event.target.matches("input, select, textarea")) return;
  if (document.body.hasAttribute("aria-busy")) return;
  document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
