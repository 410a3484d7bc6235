// The sign-in page.
import { byId } from "./dom.js";

const form = byId("signin", HTMLFormElement);
const token = byId("token", HTMLInputElement);
const refusal = byId("refusal", HTMLElement);

/** @param {SubmitEvent} event */
async function signIn(event) {
  event.preventDefault();
  const body = new URLSearchParams({ token: token.value });
  const reply = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (reply?.ok) {
    // Reloading keeps the view that a shared link named.
    location.reload();
    return;
  }
  refusal.textContent = reply ? "That is not the admin token." : "recs does not answer.";
}

form.addEventListener("submit", signIn);
