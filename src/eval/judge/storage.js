// Each judge's ranks, kept in the browser under the judge's name.

const formId = document.querySelector("main").dataset.form;
const storagePrefix = `realrank-ranks-${formId}-`;
/** By name: the rank of each sentence of the form, or null. It outlasts a storage that fails. */
const ranksByJudge = new Map();
let storageWorks = true;

/** Browsers may refuse storage to a local file, and the judge must know before closing it. */
function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    storageWorks = false;
    byId("storage-works").hidden = true;
    byId("storage-fails").hidden = false;
  }
}

function loadRanks() {
  withStorage((storage) => {
    const keys = Object.keys(storage).filter((key) => key.startsWith(storagePrefix));
    ranksByJudge.clear();
    for (const key of keys.sort()) {
      ranksByJudge.set(key.slice(storagePrefix.length), JSON.parse(storage.getItem(key)));
    }
  });
}

function keepRanks(name, ranks) {
  ranksByJudge.set(name, ranks);
  withStorage((storage) => storage.setItem(storagePrefix + name, JSON.stringify(ranks)));
}

function forgetRanks(name) {
  ranksByJudge.delete(name);
  withStorage((storage) => storage.removeItem(storagePrefix + name));
}
