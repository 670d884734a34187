// Paper cannot be unfolded, so what is marked for it is opened while the page prints.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details.printed:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => { fold.open = false; }), { once: true });
});
