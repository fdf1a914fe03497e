// Keys for the queue and the review page. They move the focus or follow a link, and never send a form.

const find = (selector) => document.querySelector(selector);
const visible = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
const enabled = find(".keys input");

function step(by, link) {
  const rows = [...document.querySelectorAll("[data-row]")];
  if (!rows.length) return follow(link);
  const here = rows.indexOf(document.activeElement);
  rows[here < 0 ? 0 : here + by]?.focus();
}

function follow(link) {
  const unsent = [...document.querySelectorAll(".review textarea")].find((box) => box.value !== box.defaultValue);
  if (unsent) focus(unsent);
  else find(link)?.click();
}

function focus(element) {
  element?.closest("details")?.setAttribute("open", "");
  element?.focus();
}

function towardsApproval() {
  const button = visible("#verdicts .primary");
  const confirmation = [...(button?.form.elements ?? [])].find((field) => field.type === "checkbox" && !field.checked);
  focus(confirmation ?? button);
}

const actions = {
  j: () => step(1, ".neighbours [rel=next]"),
  k: () => step(-1, ".neighbours [rel=prev]"),
  u: () => follow(".neighbours [rel=up]"),
  a: towardsApproval,
  r: () => focus(visible("#verdicts .danger")),
  n: () => focus(find("[name=note]")),
  c: () => focus(find("#comment-text")),
};

document.addEventListener("keydown", (event) => {
  if (!enabled.checked || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
  } else if (Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    actions[event.key]();
  }
});

// Speech input sets off single keys by accident, so they can be switched off.
enabled.checked = !localStorage.getItem("keys-off");
enabled.addEventListener("change", () => localStorage.setItem("keys-off", enabled.checked ? "" : "yes"));
find(".keys").hidden = false;

const selectAll = find("#select-all");
if (selectAll) {
  selectAll.hidden = false;
  selectAll.addEventListener("change", ({ target }) => {
    for (const box of target.form.querySelectorAll("[name=id]")) box.checked = target.checked;
  });
}
