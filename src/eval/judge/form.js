"use strict";

const form = document.querySelector("form");
const questions = [...form.querySelectorAll(".question")];
const storageKey = `realrank-form-${form.dataset.form}`;

/** The rank of each sentence of a question, or null where none is chosen. */
function ranksOf(question) {
  return [...question.querySelectorAll(".ranks")].map((group) => {
    const chosen = group.querySelector(":checked");
    return chosen && Number(chosen.value);
  });
}

function warn(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  notice.hidden = !text;
}

/** Browsers may refuse storage to a local file, and the judge must know before closing it. */
function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    warn("This browser cannot keep your answers. Finish and save before you close the page.");
  }
}

function kept(storage) {
  return JSON.parse(storage.getItem(storageKey)) ?? {};
}

function restore() {
  withStorage((storage) => {
    for (const [name, value] of Object.entries(kept(storage))) form.elements[name].value = value;
  });
  showProgress();
}

function keep({ target }) {
  warn("");
  withStorage((storage) => {
    storage.setItem(storageKey, JSON.stringify({ ...kept(storage), [target.name]: target.value }));
  });
  showProgress();
}

function showProgress() {
  const done = questions.filter((it) => it.classList.toggle("done", !ranksOf(it).includes(null)));
  form.querySelector("progress").value = done.length;
  document.getElementById("status").textContent = `${done.length} of ${questions.length} ranked`;
}

function save(event) {
  event.preventDefault();
  const judge = form.elements.judge.value.trim();
  const answers = { form: form.dataset.form, judge, ranks: questions.map(ranksOf) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(answers)], { type: "application/json" }));
  link.download = `answers-${judge.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();

  const unfinished = questions.findIndex((question) => !question.classList.contains("done"));
  if (unfinished >= 0) {
    warn(`Saved, but question ${unfinished + 1} is not finished. Rank the rest and save again.`);
    questions[unfinished].scrollIntoView();
  }
}

form.addEventListener("input", keep);
form.addEventListener("submit", save);
// Enter in the name field would save an empty form.
form.elements.judge.addEventListener("keydown", (event) => {
  if (event.key === "Enter") event.preventDefault();
});
// The form may be open in a second tab.
addEventListener("storage", restore);
restore();
