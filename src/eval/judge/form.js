// Who is judging, how far they are, and saving. Only a complete sheet with a name is ever saved.

const questions = [...document.querySelectorAll(".question")];
const sentences = [...document.querySelectorAll(".sentence")];
const footer = document.querySelector("footer");

/** The name on the open sheet, or null while the page asks for one. */
let judge = null;
let saveWasRefused = false;

function rankOf(sentence) {
  const chosen = sentence.querySelector(":checked");
  return chosen && Number(chosen.value);
}

function sentencesOf(question) {
  return [...question.querySelectorAll(".sentence")];
}

function firstUnranked(someSentences) {
  return someSentences.find((sentence) => rankOf(sentence) === null);
}

function goTo(sentence) {
  const rank = sentence.querySelector(":checked") ?? sentence.querySelector("input");
  rank.focus({ preventScroll: true });
  sentence.closest(".question").scrollIntoView({ block: "nearest" });
  sentence.scrollIntoView({ block: "nearest" });
}

function newButton(text, action) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = text;
  button.addEventListener("click", action);
  return button;
}

function answersText() {
  const ranks = questions.map((question) => sentencesOf(question).map(rankOf));
  return JSON.stringify({ form: formId, judge, ranks });
}

function fileName() {
  // Many scripts write vowels as marks, which are not letters.
  return `answers-${judge.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.json`;
}

function showProgress() {
  const links = [];
  questions.forEach((question, index) => {
    const unranked = firstUnranked(sentencesOf(question));
    question.classList.toggle("done", !unranked);
    question.classList.toggle("unfinished", Boolean(unranked) && saveWasRefused);
    if (unranked) links.push(newButton(index + 1, () => goTo(unranked)));
  });
  const done = questions.length - links.length;
  footer.querySelector("progress").value = done;
  byId("status").textContent = `${done} of ${questions.length} ranked`;
  byId("open-questions").replaceChildren(...links);
  byId("unfinished").hidden = !saveWasRefused || links.length === 0;
  byId("saved").hidden = !isSaved(judge);
  byId("changed").hidden = !hasChangedSinceSaved(judge);
  // The page scrolls far enough that the footer never covers the selected sentence.
  document.documentElement.style.setProperty("--footer-height", `${footer.offsetHeight}px`);
}

function offerToContinue(name) {
  const warning = hasChangedSinceSaved(name) ? " (changed since saved)" : "";
  return newButton(`Continue as ${name}${warning}`, () => openSheet(name));
}

/** Shows the judge's sheet, or else asks who is judging. */
function showPage() {
  byId("welcome").hidden = judge !== null;
  byId("sheet").hidden = footer.hidden = judge === null;
  byId("judge").textContent = judge;
  byId("returning").replaceChildren(...currentRanks.judges().map(offerToContinue));
  const ranks = currentRanks.of(judge) ?? [];
  sentences.forEach((sentence, index) => {
    for (const input of sentence.querySelectorAll("input")) {
      input.checked = Number(input.value) === ranks[index];
    }
  });
  showProgress();
}

function openSheet(name) {
  judge = name;
  byId("file-name").textContent = fileName();
  showPage();
  goTo(firstUnranked(sentences) ?? sentences[0]);
}

function closeSheet() {
  judge = null;
  saveWasRefused = false;
  byId("refused-key").hidden = true;
  showPage();
  byId("name").value = "";
  byId("name").focus();
}

function start(event) {
  event.preventDefault();
  const typed = byId("name").value.normalize().trim().replace(/\s+/g, " ");
  const isName = /[\p{L}\p{N}]/u.test(typed);
  byId("no-name").hidden = isName;
  byId("name").ariaInvalid = String(!isName);
  if (!isName) {
    byId("name").focus();
    return;
  }
  const known = currentRanks.judges().find((name) => name.toLowerCase() === typed.toLowerCase());
  openSheet(known ?? typed);
}

function clearAnswers() {
  if (!confirm(`Delete the answers of ${judge} from this browser? Saved files stay.`)) return;
  currentRanks.forget(judge);
  savedRanks.forget(judge);
  closeSheet();
}

function save() {
  const unranked = firstUnranked(sentences);
  if (unranked) {
    saveWasRefused = true;
    showProgress();
    goTo(unranked);
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answersText()], { type: "application/json" }));
  link.download = fileName();
  link.click();
  savedRanks.keep(judge, sentences.map(rankOf));
  showProgress();
}

byId("welcome").addEventListener("submit", start);
byId("clear").addEventListener("click", clearAnswers);
byId("save").addEventListener("click", save);
for (const button of document.querySelectorAll(".leave")) button.addEventListener("click", closeSheet);
byId("sheet").addEventListener("input", () => {
  currentRanks.keep(judge, sentences.map(rankOf));
  showProgress();
});
// The form may be open in a second tab.
addEventListener("storage", () => {
  if (!storageWorks) return;
  currentRanks.load();
  savedRanks.load();
  showPage();
});
addEventListener("beforeunload", (event) => {
  const wouldLoseRanks = !storageWorks && !currentRanks.judges().every(isSaved);
  if (wouldLoseRanks) event.preventDefault();
});
closeSheet();
