// "Write my own" closes the ready reasons by itself. This takes the person on to the note.

for (const button of document.querySelectorAll(".reasons [data-write]")) {
  button.addEventListener("click", () => {
    button.popoverTargetElement.hidePopover();
    document.querySelector("[name=note]").focus();
  });
}
