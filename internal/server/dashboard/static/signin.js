const form = /** @type {HTMLFormElement} */ (document.getElementById("signin"));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const reply = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
  // Reloading keeps the view that a shared link named.
  if (reply?.ok) return location.reload();
  document.getElementById("refusal").textContent = reply ? "That is not the admin token." : "recs does not answer.";
});
