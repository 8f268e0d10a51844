// Shows a plot's values at once, and to a finger, where a tooltip would be slow or absent.
for (const plot of document.querySelectorAll("figure > svg:has(.readout)")) {
  const box = Object.assign(document.createElement("div"), { className: "values", hidden: true });
  plot.after(box);
  for (const spot of plot.querySelectorAll(".readout")) {
    spot.dataset.values = spot.textContent;
    spot.replaceChildren();
  }
  const show = ({ target, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    box.hidden = !target.dataset.values;
    box.textContent = target.dataset.values ?? "";
    box.classList.toggle("left", clientX > left + width / 2);
  };
  plot.addEventListener("pointermove", show);
  plot.addEventListener("pointerdown", show);
  plot.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType != "touch") box.hidden = true;
  });
}

// Paper cannot unfold a table.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll(".table details:not([open])")) {
    folded.open = true;
    addEventListener("afterprint", () => (folded.open = false), { once: true });
  }
});
