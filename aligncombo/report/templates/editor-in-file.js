// The store under `annotate`: each edit goes to the server at once, which writes it into the file.
// An edit waits here until the server has taken it, and sending it twice does no harm.
const store = (() => {
  const POLL = 2000;  // milliseconds between tries, and between looks at other tabs' work
  let waiting = [];
  let seen = data.seen;
  let theirListing = data.listing;
  let places;  // where the server has each pair, once its list differs from this page's
  let isSending = false;

  const placeOf = (edit) => (places ? places[edit.pair] : edit.pair);

  async function post(edits) {
    const body = JSON.stringify({ edits: edits.map((edit) => ({ ...edit, pair: placeOf(edit) })), seen, listing: theirListing });
    const reply = await fetch("edits", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => null);
    if (reply) return reply;
    throw new Error("`aligncombo annotate` does not answer. Run it again, and this tab saves them. Or export them, and give it the export as an input");
  }

  // As in editor/address.py.
  async function tokenOf(run) {
    const bytes = (text) => new TextEncoder().encode(text);
    const key = await crypto.subtle.importKey("raw", bytes(data.secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
    const signed = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(run)));
    return [...signed.slice(0, 16)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  async function send(edits) {
    let reply = await post(edits);
    const run = reply.headers.get("Aligncombo-Run");
    if (reply.status === 403 && run) {  // it was restarted
      history.replaceState(null, "", `/${await tokenOf(run)}/`);
      seen = 0;
      reply = await post(edits);
    }
    if (reply.status === 403) throw new Error("another program has this address now. Export them, and give `aligncombo annotate` the export as an input");
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }

  // Sends the edits that the server has a pair for. Says whether there is more to send.
  async function sendWaiting() {
    const isKnown = (edit) => placeOf(edit) !== undefined;
    const sent = waiting.filter(isKnown);
    const news = await send(sent);
    if (news.keys) {
      const theirs = new Map(news.keys.map((key, place) => [key, place]));
      places = data.keys.map((key) => theirs.get(key));
      theirListing = news.listing;
      return true;
    }
    const saved = new Set(sent);
    waiting = waiting.filter((edit) => !saved.has(edit));
    takeUp(news);
    return waiting.some(isKnown);
  }

  function takeUp(news) {
    seen = news.seen;
    const before = current === undefined ? undefined : marksOf(workOn(current));
    for (const index of data.pairs.keys()) {
      const place = placeOf({ pair: index });
      if (!(place in news.work)) continue;
      works.set(index, news.work[place]);
      data.revisions[index] = news.revisions[place];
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
      let hasMore = true;
      while (hasMore) hasMore = await sendWaiting();
      if (waiting.length) throw new Error(`\`aligncombo annotate\` no longer has pair ${data.pairs[waiting[0].pair].id}. Export them, and give it the export as an input`);
      if (places) location.reload();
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
    // For a pair whose edits are not in the file: the revision there that they were made from.
    replacedBy: (index) => (waiting.some((edit) => edit.pair === index) ? [data.revisions[index]] : undefined),
    exportName: () => data.file.replace(/\.jsonl$/i, "-export.jsonl"),
  };
})();
