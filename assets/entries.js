// What is typed in a setting's field or cell. The server reads it, and only what it accepts joins the view.
(() => {
  const app = ((window.dash_clientside ??= {}).shortlist ??= {});
  const fresh = () => ({ texts: new Map(), refusals: new Map(), unsent: new Map(), held: {}, formChanged: false });
  let page = fresh(); // `texts` has those that are on their way, or were refused
  let queue = Promise.resolve();

  const settingOf = (element) => element.closest?.("[data-setting]")?.dataset.setting;

  function show() {
    for (const field of document.querySelectorAll("[data-setting]")) {
      const refusal = page.refusals.get(field.dataset.setting) ?? "";
      field.querySelector(".refusal").textContent = refusal;
      field.querySelector("input").setAttribute("aria-invalid", Boolean(refusal));
    }
    if (!page.refusals.size && document.querySelector("#notice .until-corrected")) window.dash_clientside.set_props("notice", { children: null });
    app.showCells();
    document.body.classList.toggle("unapplied", app.isUnapplied());
  }

  const read = (typed) =>
    app
      .post("entries", { view: app.view(), typed })
      .then((response) => response.json())
      .catch((error) => ({ refused: Object.fromEntries(Object.keys(typed).map((name) => [name, error.message])) }));

  async function send(from) {
    const typed = Object.fromEntries(from.unsent);
    if (from !== page || !from.unsent.size) return;
    from.unsent.clear();
    const { accepted = {}, refused = {} } = await read(typed);
    if (from !== page) return;
    for (const name of Object.keys(typed).filter((each) => !page.unsent.has(each))) {
      if (name in refused) page.refusals.set(name, refused[name]);
      else page.texts.delete(name);
    }
    app.change(accepted);
    show();
  }

  function enter(name, text) {
    const from = page;
    page.texts.set(name, text);
    page.unsent.set(name, text);
    page.refusals.delete(name);
    queue = queue.then(() => send(from));
  }

  function commit(input) {
    if (!input.dataset?.isEdited) return;
    delete input.dataset.isEdited;
    enter(settingOf(input), input.value);
  }

  Object.assign(app, {
    enter,
    showEntries: show,
    readEntries: read,
    unread: () => Object.fromEntries([...page.texts].filter(([name]) => !page.refusals.has(name))),
    typedFor: (name) => page.texts.get(name),
    refusals: () => page.refusals,
    held: () => page.held,
    isUnapplied: () => page.formChanged || Object.values(page.held).some((edits) => Object.keys(edits).length),

    forgetEntries() {
      page = fresh();
      document.body.classList.remove("unapplied");
    },

    noteForm(values, first) {
      page.formChanged = values.some((value, index) => (value || "") !== (first[index] || ""));
      show();
    },

    // A tap on a link or a button need not take the focus from a field, so whatever uses the view asks for this first.
    async finishTyping() {
      document.querySelectorAll("[data-setting] input").forEach(commit);
      app.closeCells();
      await queue;
    },
  });

  document.addEventListener("input", ({ target }) => settingOf(target) && (target.dataset.isEdited = "yes"));
  document.addEventListener("focusout", ({ target }) => commit(target));
  document.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key !== "Enter" || isComposing || !target.matches("input")) return;
    commit(target);
    document.getElementById(target.closest("[data-submit]")?.dataset.submit)?.click();
  });
})();
