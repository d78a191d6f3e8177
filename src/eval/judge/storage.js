// Each judge's ranks, kept in the browser under the judge's name.

const formId = document.querySelector("main").dataset.form;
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

/** By judge: the rank of each sentence of the form, or null. It outlasts a storage that fails. */
class KeptRanks {
  #prefix;
  #byJudge = new Map();

  constructor(kind) {
    this.#prefix = `realrank-${kind}-${formId}-`;
    this.load();
  }

  load() {
    withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      const entry = (key) => [key.slice(this.#prefix.length), JSON.parse(storage.getItem(key))];
      this.#byJudge = new Map(keys.sort().map(entry));
    });
  }

  judges() {
    return [...this.#byJudge.keys()];
  }

  of(name) {
    return this.#byJudge.get(name);
  }

  keep(name, ranks) {
    this.#byJudge.set(name, ranks);
    withStorage((storage) => storage.setItem(this.#prefix + name, JSON.stringify(ranks)));
  }

  forget(name) {
    this.#byJudge.delete(name);
    withStorage((storage) => storage.removeItem(this.#prefix + name));
  }
}

const currentRanks = new KeptRanks("ranks");
/** Those in the file that each judge last saved. */
const savedRanks = new KeptRanks("saved");

function isSaved(name) {
  return savedRanks.of(name) !== undefined && savedRanks.of(name).join() === currentRanks.of(name)?.join();
}

function hasChangedSinceSaved(name) {
  return savedRanks.of(name) !== undefined && !isSaved(name);
}
