// The model page works without this: it fills in a listed name, and says that a slow test is running.
{
  const form = document.getElementById("model-form");
  form?.querySelector("[role=alert], [aria-invalid=true]")?.focus();
  form?.addEventListener("click", ({ target }) => {
    if (!target.dataset.model) return;
    form.elements.model.value = target.dataset.model;
    form.elements.model.focus();
  });
  form?.addEventListener("submit", ({ submitter }) => {
    if (submitter?.name === "untested") return;
    const status = document.getElementById("testing");
    status.className = "notice";
    status.textContent = "Testing. A model that you run yourself may need a few minutes.";
  });
}
