// The little that HTML and htmx cannot do. Every page works without it.

const on = (type, handler) => document.addEventListener(type, handler);

function toast(message) {
  const box = document.getElementById("toast");
  if (!box) return;
  box.textContent = message;
  box.hidden = !message;
}

on("htmx:sendError", () => toast("The server does not answer. What you typed is still here."));
on("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status === 401) return toast("You are signed out. Sign in from another tab, and carry on here.");
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  toast(`${page.querySelector(".lead")?.textContent ?? `That failed (${xhr.status}).`} What you typed is still here.`);
});

on("click", async ({ target }) => {
  if (target.id === "toast") toast("");
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  // The clipboard needs HTTPS or localhost; elsewhere the text is left selected.
  await navigator.clipboard?.writeText(source.textContent);
  if (navigator.clipboard) button.firstChild.textContent = "Copied";
});

// Typed text outlasts a press of another form's button: it waits in the tab's storage until its form is shown
// again. The hidden fields go with it, since they say which version was edited. Leaving by a link asks first.
const TYPED = "textarea, input:is([type=text], [type=date], [type=time], [type=number], [type=url])";
const fields = (form, selector) => [...form.elements].filter((field) => field.name && field.matches(selector));
const isChanged = (field) => field.value !== field.defaultValue.replace(/\r\n?/g, "\n");
const hasTyping = (form) => fields(form, TYPED).some(isChanged);
const postForms = () => [...document.querySelectorAll("form[method=post]:not([data-own-storage], :has([type=password]))")];
const unsavedForms = () => postForms().filter((form) => form.dataset.guard === "unsaved" || form.querySelector(".errorlist") || hasTyping(form));

function storageKey(form) {
  const { pathname } = new URL(form.getAttribute("action") ?? "", location);
  return `typed:${pathname}:${fields(form, TYPED).map((field) => field.name)}`;
}

function storeTyping(forms) {
  for (const form of forms) {
    const stored = fields(form, `${TYPED}, [type=hidden]:not([name=csrfmiddlewaretoken])`);
    sessionStorage.setItem(storageKey(form), JSON.stringify(stored.map(({ name, value }) => [name, value])));
  }
}

function restoreTyping() {
  for (const form of postForms()) {
    const stored = JSON.parse(sessionStorage.getItem(storageKey(form)));
    sessionStorage.removeItem(storageKey(form));
    if (!stored || hasTyping(form)) continue;
    for (const [name, value] of stored) {
      const field = form.elements.namedItem(name);
      if (!field) continue;
      field.value = value;
      if (field.matches(TYPED) && isChanged(field)) field.closest("details")?.setAttribute("open", "");
    }
  }
}

let submitting = false;

on("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (event.defaultPrevented) return;
  storeTyping(unsavedForms().filter((other) => other !== form));
  submitting = true;
});

on("htmx:beforeSwap", ({ detail: { target, requestConfig, shouldSwap } }) => {
  if (shouldSwap) storeTyping(unsavedForms().filter((form) => target.contains(form) && !form.contains(requestConfig.elt)));
});

on("htmx:afterRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  if (!postForms().includes(elt) || xhr.status !== 200) return;
  for (const field of fields(elt, TYPED)) {
    if (field.value === requestConfig.formData.get(field.name)) field.defaultValue = field.value;
  }
});

on("htmx:load", restoreTyping);

addEventListener("beforeunload", (event) => {
  if (!submitting && unsavedForms().length) event.preventDefault();
  submitting = false;
});

// Text under data-keep is saved a moment after it is typed. Until then a copy waits here, for a reload.
const slot = (field) => `${location.pathname}${location.search}#${field.name}`;
const kept = () => document.querySelectorAll("[data-keep] :is(input[type=text], textarea)");

on("input", ({ target }) => {
  if ([...kept()].includes(target)) sessionStorage.setItem(slot(target), target.value);
});

on("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  if (xhr.status >= 400) return;
  toast("");
  for (const field of kept()) {
    if (requestConfig.formData.get(field.name) === field.value) sessionStorage.removeItem(slot(field));
  }
});

on("htmx:load", () => {
  for (const field of document.querySelectorAll("[data-time-zone]")) {
    field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  for (const field of kept()) {
    const unsaved = sessionStorage.getItem(slot(field));
    if (unsaved === null) continue;
    field.value = unsaved;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

// A folded section that holds choices stays open when a choice redraws the page.
let opened = [];
on("htmx:beforeSwap", () => (opened = [...document.querySelectorAll("[data-stay-open][open]")].map(({ id }) => id)));
on("htmx:afterSwap", () => opened.forEach((id) => document.getElementById(id)?.setAttribute("open", "")));
