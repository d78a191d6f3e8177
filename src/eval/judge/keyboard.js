// Ranking by keyboard. No key changes a rank by accident, or one that the judge cannot see.

const SCROLL_STEP = 40;

function sentencesAfter(sentence) {
  return sentences.slice(sentences.indexOf(sentence) + 1);
}

function goToOrFinish(sentence) {
  if (sentence) goTo(sentence);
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

/** The notice outlasts the next keys, since a judge who types on has ranked the wrong sentences. */
function refuseKey(sentence, cause) {
  const number = questions.indexOf(sentence.closest(".question")) + 1;
  byId("refusal").textContent = `Question ${number}: ${cause}.`;
  byId("refused-key").hidden = false;
  showProgress();
  goTo(sentence);
}

function dismissRefusal() {
  byId("refused-key").hidden = true;
  showProgress();
}

/** A judge who fills a gap goes on to the next gap, and one who revises, to the next sentence. */
function typeRank(sentence, digit) {
  const ranks = sentence.querySelectorAll("input");
  const rank = ranks[digit - 1];
  if (!rank) {
    refuseKey(sentence, `there is no rank ${digit}, only 1 to ${ranks.length}`);
    return;
  }
  const fillsGap = rankOf(sentence) === null;
  rank.click();
  const later = sentencesAfter(sentence);
  goToOrFinish(fillsGap ? firstUnranked(later) : later[0]);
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
    refuseKey(sentence, "the selected sentence was out of sight, so your key did not rank it");
  } else if (digit !== undefined && !event.repeat) {
    event.preventDefault();
    typeRank(sentence, digit);
  } else if (event.key === "Enter" && !event.repeat) {
    // Otherwise the same press would also reach the button that gets the focus.
    event.preventDefault();
    goToOrFinish(firstUnranked(sentencesAfter(sentence)));
  }
}

byId("sheet").addEventListener("keydown", pressOnRank);
byId("dismiss").addEventListener("click", dismissRefusal);
// The selected sentence keeps the focus.
byId("dismiss").addEventListener("mousedown", (event) => event.preventDefault());
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") dismissRefusal();
});
for (const sentence of sentences) {
  sentence.querySelector("p").addEventListener("click", () => {
    if (getSelection().isCollapsed) goTo(sentence);
  });
}
