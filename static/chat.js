// What makes the chat comfortable. It works without this, by whole pages.
{
  const box = document.getElementById("message");
  box.form.dataset.ownStorage = "";
  const root = document.documentElement;
  const unsent = `${box.form.getAttribute("action")}#message`;
  const running = () => document.querySelector("#thread[data-running]");

  // The page follows a reply until the reader scrolls up, and again once they are back at the end.
  let following = !location.search;
  let top = scrollY;
  addEventListener("scroll", () => {
    if (root.scrollHeight - scrollY - innerHeight < 8) following = true;
    else if (scrollY < top) following = false;
    top = scrollY;
  });
  const follow = () => following && scrollTo(0, root.scrollHeight);

  function typed() {
    sessionStorage.setItem(unsent, box.value);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
  box.addEventListener("input", typed);
  addEventListener("resize", typed);
  box.addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that confirms it, and marks that with 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (!running() && box.value.trim()) box.form.requestSubmit();
  });

  // The box is cleared only once the server has the message, and keeps what was typed since.
  let sent = "";
  box.form.addEventListener("htmx:beforeRequest", () => {
    sent = box.value;
    following = true;
  });
  box.form.addEventListener("chat:stored", () => {
    if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
    typed();
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    follow();
    if (target.id !== "thread") return;
    const news = running() ? "Writing a reply." : [...target.querySelectorAll("[data-news]")].at(-1)?.innerText;
    document.getElementById("announcer").textContent = news ?? "";
    // Send, Stop and Try again each vanish when pressed, and would take the focus with them.
    const focused = document.activeElement;
    if (getSelection().isCollapsed && (focused === document.body || box.form.contains(focused))) box.focus({ preventScroll: true });
  });

  // News that was asked for before a stop must not land after it.
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".draft")) htmx.trigger(target, "htmx:abort");
  });

  box.value ||= sessionStorage.getItem(unsent) ?? "";
  typed();
  history.scrollRestoration = "manual";
  follow();
}
