// The store under `annotate`: each edit goes to the server at once, which writes it into the file.
// An edit waits here until the server has taken it, and sending it twice does no harm.
const store = (() => {
  const POLL = 2000;  // milliseconds between tries, and between looks at other tabs' work
  const waiting = [];
  let seen = data.seen;
  let isSending = false;

  async function send(edits) {
    const body = JSON.stringify({ edits, seen });
    const reply = await fetch("edits", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => null);
    if (!reply) throw new Error("`aligncombo annotate` does not answer. If it was stopped, export the reviewed pairs to keep your latest edits");
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  function takeUp(news) {
    seen = news.seen;
    const before = current === undefined ? undefined : marksOf(workOn(current));
    for (const [index, work] of Object.entries(news.work)) {
      if (index in data.pairs) works.set(Number(index), work);
    }
    apply(waiting);
    drawProgress();
    // Drawing the same links again would only disturb a click that is under way.
    if (before && JSON.stringify(before) !== JSON.stringify(marksOf(workOn(current)))) refresh();
    else if (before) $("reviewed").checked = workOn(current).reviewed;
  }

  function apply(edits) {
    for (const edit of edits) works.set(edit.pair, edited(workOn(edit.pair), edit));
  }

  async function exchange() {
    if (isSending) return;
    isSending = true;
    try {
      do {
        const sent = [...waiting];
        const news = await send(sent);
        waiting.splice(0, sent.length);
        takeUp(news);
      } while (waiting.length);
      $("saving").textContent = "Saved";
      tellTrouble("");
    } catch (error) {
      $("saving").textContent = "Not saving";
      tellTrouble(`Edits are not being saved: ${error.message}.`);
    }
    isSending = false;
  }

  return {
    async open() {
      $("saving").textContent = "Saved";
      addEventListener("focus", exchange);
      setInterval(() => (waiting.length || !document.hidden) && exchange(), POLL);
    },
    save(edits) {
      waiting.push(...edits);
      apply(edits);
      $("saving").textContent = "Saving…";
      exchange();
    },
    hasUnsaved: () => waiting.length > 0,
    exportName: () => data.file.replace(/\.jsonl$/i, "-export.jsonl"),
  };
})();
