// Shows a plot's values at once, and to a finger or the arrow keys, where a tooltip would be slow or absent.
for (const plot of document.querySelectorAll("figure > svg:has(.readout)")) {
  const box = Object.assign(document.createElement("div"), { className: "values", hidden: true, role: "status" });
  plot.after(box);
  plot.tabIndex = 0;
  const spots = [...plot.querySelectorAll(".readout")];
  for (const spot of spots) {
    spot.dataset.values = spot.textContent;
    spot.replaceChildren();
  }
  let current;
  const show = (spot) => {
    current?.classList.remove("current");
    current = spots.includes(spot) ? spot : undefined;
    box.hidden = !current;
    if (!current) return;
    spot.classList.add("current");
    box.textContent = spot.dataset.values;
    // Beside a strip of a line plot, and under anything else: never over the legend or over what is read.
    const [whole, own] = [plot, spot].map((it) => it.getBoundingClientRect());
    const isStrip = own.height > whole.height / 3 && own.width < 0.95 * whole.width;
    box.style.top = `${(isStrip ? own.top : own.bottom) - whole.top}px`;
    const middle = own.left + own.width / 2 - whole.left;
    box.classList.toggle("left", middle > whole.width / 2 + 1);
    box.style.maxWidth = isStrip ? `min(60%, ${Math.max(middle, whole.width - middle) - 12}px)` : "";
  };
  for (const type of ["pointermove", "pointerdown"]) plot.addEventListener(type, ({ target }) => show(target));
  plot.addEventListener("pointerleave", ({ pointerType }) => pointerType == "touch" || show());
  plot.parentNode.addEventListener("focusin", () => show(current ?? spots[0]));
  plot.parentNode.addEventListener("focusout", () => show());
  plot.addEventListener("keydown", (event) => {
    const at = spots.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: Infinity }[event.key];
    if (event.key == "Escape") show();
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(spots[Math.min(Math.max(to, 0), spots.length - 1)]);
  });
}

// Paper cannot unfold a table.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll(".table details:not([open])")) {
    folded.open = true;
    addEventListener("afterprint", () => (folded.open = false), { once: true });
  }
});
