// Whatever takes the view elsewhere: links, downloads and actions. Each waits for what is being typed.
(() => {
  const clientside = (window.dash_clientside ??= {});
  const app = (clientside.shortlist ??= {});
  const redraw = (data) => clientside.set_props("redraw", { data: { ...data, once: Math.random() } });
  const reasons = () => [...new Set(app.refusals().values())].slice(0, 3).join(" ");
  let shownPath;

  // What leaves the page must be what the page shows.
  function isRefused() {
    if (app.refusals().size) app.tell(`Correct what is marked in red first. ${reasons()}`, "until-corrected");
    return app.refusals().size > 0;
  }

  app.mayDropUnapplied = () => !app.isUnapplied() || confirm("Your changes on this page are not applied yet. Go on without them?");
  const notUsed = () => (app.refusals().size ? `What was marked in red was not used. ${reasons()}` : "");
  const extended = (query, more) => (more ? (query || "?").replace(/#|$/, `&${more}$&`) : query);

  function follow(link) {
    if (!app.mayDropUnapplied()) return;
    const isOtherData = link.classList.contains("other-data");
    const query = isOtherData ? (app.asLastLeft(link.search) ?? link.search) : extended(app.query(), link.dataset.query);
    redraw({ path: link.pathname, query, problem: notUsed(), chosen: isOtherData });
  }

  // Back and Forward change the page, and undo nothing: the settings follow, as they do through a link.
  // The address has already changed. One that was edited by hand has no state, and is taken as it is.
  async function retrace({ state }) {
    const { pathname, search, hash } = location;
    await app.finishTyping();
    const isStaying = !app.mayDropUnapplied();
    if (isStaying) history.pushState(null, "", shownPath);
    app.showAddress();
    if (isStaying) return;
    const latest = state && app.asLastLeft(search);
    const query = latest ? extended(latest, search.match(/\bdraft=\w+/)?.[0]) : search + hash;
    redraw({ path: pathname, query, problem: notUsed(), isHistory: true, stay: true });
  }

  async function download(link) {
    if (isRefused()) return;
    const name = link.pathname.split("/").pop();
    try {
      const rows = link.dataset.grid ? app.rowsShown(link.dataset.grid) : null;
      link.ariaBusy = "true";
      const response = await app.post(`download/${name}`, { view: app.view(), rows });
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: `shortlist-${name}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      app.tell(`The file could not be made. ${error.message}`);
    } finally {
      link.ariaBusy = null;
    }
  }

  // components/shell/actions.py reads this form.
  function act(button) {
    if (document.getElementById("working").textContent || isRefused()) return;
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    if (!button.dataset.applies && !app.mayDropUnapplied()) return;
    const named = button.closest("[data-submit]")?.querySelectorAll("input[name], select[name]") ?? [];
    const fields = Object.fromEntries([...named].map(({ name, value }) => [name, value]));
    const choice = JSON.parse(button.dataset.choice);
    clientside.set_props(button.dataset.action, { data: { view: app.view() ?? {}, held: structuredClone(app.held()), fields, choice, path: location.pathname, at: Math.random() } });
  }

  function copyLink(button) {
    const link = location.origin + location.pathname.replace(/data$/, "") + app.query();
    const offer = () => window.prompt("Copy this link:", link);
    if (isRefused()) return;
    if (!navigator.clipboard) return void offer(); // browsers withhold it over plain HTTP
    navigator.clipboard.writeText(link).then(() => {
      button.textContent = "Link copied";
      setTimeout(() => (button.textContent = "Copy link"), 2000);
    }, offer);
  }

  const JOBS = { "a.page-link": follow, "a.download": download, "[data-action]": act, "#copy-link": copyLink };

  document.addEventListener("click", async (event) => {
    const [selector, job] = Object.entries(JOBS).find(([each]) => event.target.closest(each)) ?? [];
    if (!job || (job === follow && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    const target = event.target.closest(selector);
    event.preventDefault();
    if (event.detail > 1 || target.ariaBusy) return; // the second half of a double click
    await app.finishTyping();
    job(target);
  });

  // For a link that is opened in another tab, or copied.
  document.addEventListener("pointerdown", ({ target }) => {
    const link = target.closest("a.page-link:not(.other-data, [data-query]), a.download");
    if (link) link.href = link.pathname + app.query();
  });

  addEventListener("popstate", retrace);

  // A reload takes what is still being typed along, as the address cannot hold it until the server has read it.
  let carried = JSON.parse(sessionStorage.getItem("typing"));
  if (carried?.address !== location.href) carried = null;
  sessionStorage.removeItem("typing");
  addEventListener("beforeunload", (event) => {
    app.finishTyping();
    sessionStorage.setItem("typing", JSON.stringify({ address: location.href, typed: app.unread() }));
    if (app.isUnapplied()) event.preventDefault();
  });

  async function resume(typed) {
    const { accepted = {}, refused = {} } = await app.readEntries(typed);
    const view = structuredClone(app.view());
    for (const [path, value] of Object.entries(accepted)) {
      const [name, key] = path.split(".");
      const holder = key ? (view[name] ??= {}) : view;
      if (value === null) delete holder[key ?? name];
      else holder[key ?? name] = value;
    }
    const reason = Object.values(refused).join(" ");
    redraw({ view, stay: true, problem: reason && `What you were typing was not used. ${reason}` });
  }

  // A page that is built again keeps the same details unfolded.
  let unfolded = [];
  const summaries = (fold) => [...document.querySelectorAll(`#page ${fold} > summary`)];
  const unfoldAgain = () => summaries(".fold:not([open])").forEach((each) => unfolded.includes(each.textContent) && each.click());

  // Anything typed in a page that is about to be replaced would be lost with it.
  const locks = {};
  function lock(changes) {
    Object.assign(locks, changes);
    document.getElementById("page")?.toggleAttribute("inert", Object.values(locks).some(Boolean));
  }
  app.again = () => redraw({ view: app.view(), stay: true });
  app.arrived = () => {
    const typed = carried?.typed ?? {};
    carried = null;
    if (app.view() && Object.keys(typed).length) return void resume(typed);
    lock({ isArriving: false });
    requestAnimationFrame(unfoldAgain);
  };
  app.working = (doing) => lock({ isWorking: Boolean(doing) });

  // Puts the page that is wanted in the address, and then asks for what is there. Only a new `path` adds to the history.
  app.route = (wanted) => {
    app.leave();
    if (wanted) {
      // Saving ends at the new version's bare link, which has the commentary. A blank one is discarded.
      if ((wanted.view?.review && !wanted.view.data) || wanted.view?.commentary === "") app.keepCommentary(null);
      const address = (wanted.path ?? location.pathname) + (wanted.query ?? app.written(wanted.view));
      history[wanted.path && !wanted.isHistory ? "pushState" : "replaceState"](null, "", address);
      if (wanted.view?.commentary) app.keepCommentary(wanted.view.commentary);
      if (!wanted.stay) window.scrollTo(0, 0);
    }
    unfolded = shownPath === location.pathname ? summaries(".fold[open]").map((each) => each.textContent) : [];
    shownPath = location.pathname;
    app.forgetEntries();
    lock({ isArriving: true });
    const { message, problem, chosen, once } = wanted ?? {};
    const unsaved = new URLSearchParams({ commentary: app.commentary() ?? "" });
    return { path: location.pathname, query: `${location.search.slice(1)}&${location.hash.slice(1)}&${unsaved}`, message, problem, chosen, once };
  };
})();
