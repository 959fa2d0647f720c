// Carries the view between the controls, the address bar and the server. It computes no figures.
// components/shell/view.py describes the stores.
(() => {
  const SETTLE_MS = 150;
  const PATIENCE_MS = 400;
  const clientside = (window.dash_clientside = window.dash_clientside || {});
  let view = {};
  let build;
  let lastValues;
  let settleTimer;
  let addressTimer;
  let waitingTimer;
  let settled;

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const isBlank = (value) => value === null || value === undefined || (typeof value !== "number" && !Object.keys(value).length);

  // components/address.py reads this form.
  function written() {
    const pairs = ([name, value]) =>
      typeof value === "object" ? Object.entries(value).map(([id, each]) => [`${name}.${id}`, each]) : [[name, value]];
    return `?${new URLSearchParams(Object.entries(view).flatMap(pairs))}`;
  }

  function query() {
    const plain = Object.keys(view).length === 1;
    return plain ? "" : written();
  }

  function showAddress() {
    clearTimeout(addressTimer);
    history.replaceState(history.state, "", location.pathname + query());
  }

  function applyControl(name, value, stops) {
    const stop = (stops[name] || []).find(([at]) => Math.abs(at - value) <= 1e-9 * Math.abs(at));
    for (const [key, setting] of Object.entries(stop ? stop[1] : { [name]: value })) {
      if (isBlank(setting)) delete view[key];
      else view[key] = setting;
    }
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
    view = { ...initial };
    settled = { ...initial };
    showWaiting(false);
  }

  function settleSoon(page) {
    settleTimer = setTimeout(() => {
      if (same(view, settled)) return;
      settled = { ...view };
      clientside.set_props(`${page}-settled`, { data: settled });
    }, SETTLE_MS);
  }

  clientside.shortlist = {
    ...clientside.shortlist,

    opened(opened) {
      start(opened || { data: "" });
      if (opened) showAddress();
    },

    ask(busy, ...values) {
      const [wiring, asked] = values.splice(-2);
      if (wiring.build !== build) {
        [build, lastValues] = [wiring.build, values];
        start(asked);
      }
      // Only a control that has moved changes the view, so a link's settings need not sit on a stop.
      const moved = wiring.names.filter((_, index) => !same(values[index], lastValues[index]));
      moved.forEach((name) => applyControl(name, values[wiring.names.indexOf(name)], wiring.stops));
      lastValues = values;

      clearTimeout(settleTimer);
      if (moved.length) {
        clearTimeout(addressTimer);
        addressTimer = setTimeout(showAddress, SETTLE_MS);
        if (document.querySelector("#notice .halts")) clientside.set_props("notice", { children: null });
      }
      const isCurrent = same(view, asked);
      showWaiting(busy || !isCurrent, !busy);
      if (!busy && isCurrent) settleSoon(wiring.page);
      else if (!busy) clientside.set_props(`${wiring.page}-view`, { data: { ...view } });
      return clientside.no_update;
    },

    reset: (_, wiring) => ["years", "tau", "prior"].map((name) => wiring.stops[name][0][0]),
  };

  function copyLink(button) {
    const link = location.origin + location.pathname.replace(/data$/, "") + query();
    const offer = () => window.prompt("Copy this link:", link);
    if (!navigator.clipboard) return offer(); // browsers withhold it over plain HTTP
    return navigator.clipboard.writeText(link).then(() => {
      button.textContent = "Link copied";
      setTimeout(() => (button.textContent = "Copy link"), 2000);
    }, offer);
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("a.page-link, a.with-view, #copy-link");
    if (!target) return;
    if (target.id === "copy-link") return void copyLink(target);
    const isDownload = target.classList.contains("with-view");
    target.search = isDownload ? written() : query();
    if (isDownload || event.ctrlKey || event.metaKey || target.pathname === location.pathname) return;
    event.preventDefault();
    showAddress();
    clientside.set_props("url", { pathname: target.pathname, search: target.search });
    window.scrollTo(0, 0);
  });
})();
