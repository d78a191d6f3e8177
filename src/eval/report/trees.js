// Shows the trees of an error when it is opened, in the form that fits the page.

/** Draws the trees of `panel`, and returns a function that does so again. */
function showTrees(panel) {
  const holders = [...panel.querySelectorAll(".tree")];
  const trees = holders.map((holder) => linkNodes(JSON.parse(holder.textContent)));
  if (trees.length === 2) compareTrees(...trees);
  const fitsPage = (nodes) => layOut(nodes).width <= panel.clientWidth;

  const fold = panel.querySelector(".fold input");
  const differ = trees.flat().some((node) => node.differs);
  const canFold = differ && trees.flat().some((node) => node.isShared && node.daughters.length > 0);
  fold.parentElement.hidden = !canFold;
  fold.checked = canFold && !trees.every((nodes) => fitsPage(visibleNodes(nodes, false)));

  const draw = () => {
    const visible = trees.map((nodes) => visibleNodes(nodes, fold.checked));
    const drawTree = visible.every(fitsPage) ? drawDiagram : drawOutline;
    holders.forEach((holder, side) => holder.replaceChildren(drawTree(visible[side])));
  };
  fold.addEventListener("input", draw);
  draw();
  return draw;
}

for (const panel of document.querySelectorAll(".trees")) {
  let redraw = null;
  let drawnWidth = 0;
  const error = panel.closest("details");
  const update = () => {
    if (!error.open || [0, drawnWidth].includes(panel.clientWidth)) return;
    drawnWidth = panel.clientWidth;
    if (redraw) redraw();
    else redraw = showTrees(panel);
  };
  error.addEventListener("toggle", update);
  // Drawing changes the panel's height, which an observer must not do while it is being called.
  new ResizeObserver(() => requestAnimationFrame(update)).observe(panel);
}
