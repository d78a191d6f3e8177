// Ranking by keyboard. No key changes a rank by accident, or one that the judge cannot see.

const SCROLL_STEP = 40;

function goPast(sentence) {
  const next = sentences[sentences.indexOf(sentence) + 1];
  if (next) goTo(next);
  else byId("save").focus();
}

function isInView(sentence) {
  const { top, bottom } = sentence.getBoundingClientRect();
  return bottom > 0 && top < footer.getBoundingClientRect().top;
}

/** The top row of a French or Hindi keyboard counts too, although it types other characters. */
function digitOf({ key, code }) {
  return /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1];
}

function pressOnRank(event) {
  const sentence = event.target.closest(".sentence");
  if (!sentence || event.ctrlKey || event.altKey || event.metaKey) return;
  const digit = digitOf(event);
  const setsRank = digit !== undefined || ["ArrowLeft", "ArrowRight", " "].includes(event.key);
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    // On a radio button, the browser would choose the next rank.
    event.preventDefault();
    scrollBy(0, event.key === "ArrowDown" ? SCROLL_STEP : -SCROLL_STEP);
  } else if (event.key === " " && event.target.checked) {
    event.preventDefault();
    scrollBy(0, (event.shiftKey ? -0.8 : 0.8) * footer.getBoundingClientRect().top);
  } else if (setsRank && !isInView(sentence)) {
    event.preventDefault();
    goTo(sentence);
  } else if (digit !== undefined && !event.repeat) {
    const rank = sentence.querySelector(`input[value="${digit}"]`);
    rank?.click();
    if (rank) goPast(sentence);
  } else if (event.key === "Enter" && !event.repeat) {
    // Otherwise the same press would also reach the button that gets the focus.
    event.preventDefault();
    goPast(sentence);
  }
}

byId("sheet").addEventListener("keydown", pressOnRank);
for (const sentence of sentences) {
  sentence.querySelector("p").addEventListener("click", () => {
    if (getSelection().isCollapsed) goTo(sentence);
  });
}
