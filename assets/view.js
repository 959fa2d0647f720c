// Carries the view between the controls, the address bar and the server. It computes no figures.
// components/shell/view.py describes the stores.
(() => {
  const SETTLE_MS = 150;
  const PATIENCE_MS = 400;
  const LONGEST_QUERY = 2000;
  const clientside = (window.dash_clientside ??= {});
  const app = (clientside.shortlist ??= {});
  let view = null; // while a page is on its way, or could not be shown, the address stands for it
  let wiring;
  let lastValues;
  let settleTimer;
  let addressTimer;
  let waitingTimer;
  let commentTimer;
  let settled;
  let drawn; // on a page that has a drawing: the view last asked for, and whether its answer is awaited

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const isBlank = (value) => value === null || value === undefined || (typeof value !== "number" && !Object.keys(value).length);

  // components/address.py reads this form. Servers refuse a long request line, and never see what follows a #.
  function written({ commentary, ...settings }) {
    const entries = Object.entries(settings).filter(([, value]) => value !== null);
    const plain = new URLSearchParams(entries.filter(([, value]) => typeof value !== "object"));
    const keyed = new URLSearchParams(
      entries.flatMap(([name, value]) => (typeof value === "object" ? Object.entries(value).map(([key, each]) => [`${name}.${key}`, each]) : [])),
    ).toString();
    return `?${plain}${keyed && (keyed.length > LONGEST_QUERY ? "#" : "&")}${keyed}`.replace(/^\?$/, "");
  }

  const dataIn = (query) => ["review", "version", "data"].map((name) => new URLSearchParams(query).get(name)).join();

  // An unsaved commentary names managers, so no link has it. This tab keeps one for each version or upload.
  function commentaryKey() {
    const query = new URLSearchParams(location.search);
    return `commentary ${query.has("review") ? [query.get("review"), query.get("version")] : query.get("data")}`;
  }

  function showAddress() {
    clearTimeout(addressTimer);
    if (!view) return;
    const { draft, ...settings } = view;
    history.replaceState({ isWritten: true }, "", location.pathname + written(view));
    sessionStorage.setItem(dataIn(location.search), written(settings));
  }

  // A name such as capital.ID is one entry of a setting.
  function apply(changes) {
    const copied = {};
    for (const [path, value] of Object.entries(changes)) {
      const [name, key] = path.split(".");
      const holder = key ? (copied[name] ??= { ...view[name] }) : view;
      if (isBlank(value)) delete holder[key ?? name];
      else holder[key ?? name] = value;
    }
    if (!isBlank(copied)) apply(copied);
    clearTimeout(addressTimer);
    addressTimer = setTimeout(showAddress, SETTLE_MS);
    if (document.querySelector("#notice .halts")) clientside.set_props("notice", { children: null });
  }

  // Only a slow answer fades the figures: restyling the page for every quick one would make it slow.
  function showWaiting(isWaiting, justAnswered = true) {
    if (justAnswered) {
      clearTimeout(waitingTimer);
      waitingTimer = null;
    }
    if (!isWaiting) document.body.classList.remove("drawing");
    else waitingTimer ??= setTimeout(() => document.body.classList.add("drawing"), PATIENCE_MS);
  }

  function start(initial) {
    clearTimeout(settleTimer);
    clearTimeout(commentTimer);
    view = initial && { ...initial };
    settled = { ...initial };
    if (!initial) drawn = {};
    showWaiting(false);
  }

  function settleSoon() {
    settleTimer = setTimeout(() => {
      if (same(view, settled)) return;
      settled = { ...view };
      clientside.set_props(`${wiring.page}-settled`, { data: settled });
    }, SETTLE_MS);
  }

  // Only one view is asked for at a time.
  function advance(asked, isBusy, ask) {
    clearTimeout(settleTimer);
    const isCurrent = same(view, asked);
    showWaiting(isBusy || !isCurrent, !isBusy);
    if (!isBusy && isCurrent) settleSoon();
    else if (!isBusy) ask({ ...view });
  }

  function keepDrawn() {
    advance(drawn.view, drawn.isAwaited, async (wanted) => {
      const asked = (drawn = { view: wanted, isAwaited: true });
      await app.draw(wiring.page, wanted, () => drawn === asked);
      asked.isAwaited = false;
      if (drawn === asked) keepDrawn();
    });
  }

  // A thumb shows its new value well before Dash would report it. Its first value is not a move.
  function slid({ target, oldValue }) {
    const [name, shown] = [target.closest(".dash-slider-container")?.id, target.getAttribute("aria-valuenow")];
    if (!view || !wiring?.stops[name] || oldValue === null || oldValue === shown) return;
    const stop = wiring.stops[name].find(([at]) => Math.abs(at - shown) <= 1e-9 * Math.abs(at));
    apply(stop ? stop[1] : { [name]: Number(shown) });
    keepDrawn();
  }
  new MutationObserver((changes) => changes.forEach(slid)).observe(document, { subtree: true, attributeFilter: ["aria-valuenow"], attributeOldValue: true });

  Object.assign(app, {
    written,
    showAddress,
    keepCommentary: (text) => (text ? sessionStorage.setItem(commentaryKey(), text) : sessionStorage.removeItem(commentaryKey())),
    commentary: () => sessionStorage.getItem(commentaryKey()),
    view: () => view,
    asLastLeft: (query) => sessionStorage.getItem(dataIn(query)),

    // The query and the fragment, without the file that only the Data page shows.
    query() {
      showAddress();
      return location.search.replace(/&?\bdraft=\w+/, "") + location.hash;
    },

    leave() {
      showAddress();
      start(null);
    },

    opened(opened) {
      start(opened);
      showAddress();
      // A bare address does not say which commentary is wanted until the server has filled it in.
      if (opened?.data && app.commentary() && !opened.commentary) return app.again();
      app.arrived();
    },

    change(changes) {
      if (!view || isBlank(changes)) return;
      apply(changes);
      showAddress();
      clientside.set_props(`${wiring.page}-changed`, { data: Math.random() });
    },

    comment(commentary) {
      if (!view) return;
      app.keepCommentary((view.commentary = commentary));
      clearTimeout(commentTimer);
      commentTimer = setTimeout(() => app.change({ commentary }), PATIENCE_MS);
    },

    ask(busy, _, ...values) {
      const [current, asked] = values.splice(-2);
      if (current.build !== wiring?.build) {
        [wiring, lastValues] = [current, values];
        start(asked);
        drawn = {};
      }
      if (!view) return clientside.no_update;
      // Only a control that has moved changes the view, so a link's settings need not sit on a stop.
      wiring.names.forEach((name, index) => same(values[index], lastValues[index]) || apply({ [name]: values[index] }));
      lastValues = values;
      if (wiring.isDrawn) keepDrawn();
      else advance(asked, busy, (data) => clientside.set_props(`${wiring.page}-view`, { data }));
      return clientside.no_update;
    },

    // A slider may sit on its first stop while a link's setting is still in force.
    reset() {
      const firsts = clientside.callback_context.outputs_list.map(({ id }) => wiring.stops[id][0]);
      app.change(Object.assign({}, ...firsts.map(([, settings]) => settings)));
      return firsts.map(([at]) => at);
    },
  });

  addEventListener("submit", () => sessionStorage.clear()); // the only form is the one that signs out
})();
