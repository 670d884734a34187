// The store under `view --edit`: the browser's own, with an entry for each annotator and pair.
// An entry is { work, from, version }, where `from` is the digest of the file's work that it began from.
const store = (() => {
  const PREFIX = "aligncombo:2:";
  const FIRST_RELEASE = "aligncombo:1:";
  const VERSION = 3;
  const unsaved = new Set();  // pairs that the browser refused to store
  let annotator;

  const keyFor = (index, keys = data.keys) => `${PREFIX}${keys[index]}:${annotator.toLowerCase()}`;
  const isSettling = (index) => data.keys[index] !== data.plainKeys[index];
  const canonical = (work) => JSON.stringify(edited(work, {}));
  const differs = (index) => works.has(index) && canonical(works.get(index)) !== canonical(data.pairs[index].work);

  // A browser may forbid storage altogether.
  function storedKeys(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  }

  function read(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  function keep(index, work, from = data.pairs[index].digest) {
    works.set(index, work);
    if (write(keyFor(index), { work, from, version: VERSION })) unsaved.delete(index);
    else unsaved.add(index);
    tellTrouble(unsaved.size ? "This browser cannot store your work. Export it before you leave." : "");
  }

  function load(index) {
    const entry = unsaved.has(index) ? null : read(keyFor(index));
    if (entry) works.set(index, entry.work);
  }

  // Gives the dialog's answer. Escape is none, so it asks again.
  async function answerTo(dialog, isAnswered) {
    do {
      dialog.returnValue = "";
      dialog.showModal();
      await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    } while (!isAnswered());
    return dialog.returnValue;
  }

  async function agrees(title, text, yes, no) {
    $("question-title").textContent = title;
    $("question-text").textContent = text;
    $("answers").replaceChildren();
    add($("answers"), "button", yes).value = "yes";
    add($("answers"), "button", no).value = "no";
    return await answerTo($("question"), () => $("question").returnValue) === "yes";
  }

  async function askName(hasWorkElsewhere) {
    const ours = new Set(data.keys);
    const entries = storedKeys(PREFIX).map((key) => key.slice(PREFIX.length).split(/:(.*)/s));
    const names = new Set(entries.filter(([pair]) => ours.has(pair)).map(([, name]) => name));
    $("names").textContent = names.size ? `Has work on these pairs: ${[...names].sort().join(", ")}.` : "";
    $("elsewhere").hidden = !hasWorkElsewhere;
    await answerTo($("who"), () => $("who").returnValue === "start");
    return $("name").value.trim().normalize();
  }

  // Version 1 stored { marks, reviewed } under a digest of the whole page and the pair's place.
  // `index` is undefined for work on another list of pairs. Later pages come last, and prevail.
  function firstReleaseEntries() {
    const lengths = new Map(data.firstRelease.keys.map((page, k) => [page, k + 1]));
    const entries = storedKeys(FIRST_RELEASE).map((key) => {
      const [page, place] = key.slice(FIRST_RELEASE.length).split(":");
      const index = lengths.has(page) ? data.firstRelease.places[place] : undefined;
      return { key, index, length: lengths.get(page) ?? 0, old: read(key) };
    });
    return entries.filter(({ old }) => old?.marks && !old.carriedOver).sort((a, b) => a.length - b.length);
  }

  async function carryOver(entries) {
    const free = entries.filter(({ index }) => index !== undefined && !isSettling(index) && !works.has(index));
    const pairs = count(new Set(free.map(({ index }) => index)).size, "pair");
    const text = `An earlier version of the editor stored work on ${pairs} of this page, under no name.`;
    if (!free.length || !await agrees("Is this your work?", text, "Yes, carry it over", "No, start afresh")) return;
    for (const { key, index, old } of free) {
      // Against a reviewed pair of the file it has no common start, so a difference is asked about.
      const { work, digest } = data.pairs[index];
      keep(index, edited({ links: [], possible: [] }, old), work.reviewed ? null : digest);
      if (!unsaved.has(index)) write(key, { ...old, carriedOver: true });
    }
  }

  // Version 2 stored settling under the key of the person's own work, so only they can tell which
  // an entry is. It is copied, and their own page still finds it.
  async function carryOverSettling() {
    const oldEntry = (index) => read(keyFor(index, data.plainKeys));
    const candidates = [...data.pairs.keys()].filter((index) => {
      const old = isSettling(index) && !works.has(index) && oldEntry(index);
      const { work, digest } = data.pairs[index];
      return old && !old.version && old.from === digest && canonical(old.work) !== canonical(work);
    });
    const text = `An earlier version of the editor stored work by ${annotator} on ${count(candidates.length, "pair")} of this page. ` +
      "It did not keep settling apart from your own annotation.";
    if (!candidates.length || !await agrees("Had you begun to settle these?", text, "Yes, go on with that", "No, start afresh")) return;
    for (const index of candidates) keep(index, oldEntry(index).work);
  }

  // Work that began from this very file simply goes on, except over gold that the file holds:
  // someone who has just opened that may well expect to see it.
  async function settleDifferences(isNewVisit) {
    const isInDoubt = (index) => read(keyFor(index))?.from !== data.pairs[index].digest || (isNewVisit && data.pairs[index].work.reviewed);
    const doubtful = [...works.keys()].filter((index) => differs(index) && isInDoubt(index));
    if (!doubtful.length) return;
    const ids = doubtful.slice(0, 8).map((index) => data.pairs[index].id).join(", ") + (doubtful.length > 8 ? "…" : "");
    const text = `${annotator}'s work in this browser differs from the file in ${count(doubtful.length, "pair")}: ${ids}. ` +
      "If you take the file's, Undo brings the browser's back until you close the page.";
    if (await agrees("The browser and the file differ", text, "Keep the browser's", "Take the file's")) {
      for (const index of doubtful) keep(index, workOn(index));
    } else {
      perform(doubtful.map((pair) => {
        const { work } = data.pairs[pair];
        return { pair, marks: marksToReach(work, workOn(pair)), reviewed: work.reviewed };
      }));
    }
  }

  function followOtherTabs({ key }) {
    const index = data.keys.indexOf(key?.slice(PREFIX.length).split(":")[0]);
    if (index < 0 || key !== keyFor(index)) return;
    load(index);
    refresh();
  }

  whenDrawn.push(() => { $("changed").style.visibility = differs(current) ? "" : "hidden"; });
  $("annotator").onclick = () => {
    history.replaceState(null, "");
    location.reload();
  };

  return {
    // The name is kept in the tab's history: a reload knows it, and a page opened anew asks.
    async open() {
      const isNewVisit = !history.state?.annotator;
      const old = firstReleaseEntries();
      annotator = history.state?.annotator ?? await askName(old.some(({ index }) => index === undefined));
      $("annotator").textContent = annotator;
      $("annotator").hidden = false;
      for (const index of data.pairs.keys()) load(index);
      if (isNewVisit) await carryOver(old);
      if (isNewVisit) await carryOverSettling();
      await settleDifferences(isNewVisit);
      history.replaceState({ annotator }, "");
      addEventListener("storage", followOtherTabs);
    },
    save(edits) {
      for (const edit of edits) {
        load(edit.pair);
        keep(edit.pair, edited(workOn(edit.pair), edit));
      }
    },
    hasUnsaved: () => unsaved.size > 0,
    replacedBy: () => undefined,
    exportName: () => `gold-${annotator.replace(/[^\p{L}\p{N}]+/gu, "-")}.jsonl`,
  };
})();
