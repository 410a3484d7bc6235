// The sign-in page.
import { byId } from "./dom.js";

const TIMEOUT_MS = 15_000;

const form = byId("signin", HTMLFormElement);
const token = byId("token", HTMLInputElement);
const refusal = byId("refusal", HTMLElement);

/** @param {SubmitEvent} event */
async function signIn(event) {
  event.preventDefault();
  refusal.textContent = "";
  const body = new URLSearchParams({ token: token.value });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await fetch(form.action, { method: "POST", body, signal }).catch(() => null);
  if (reply?.ok) {
    // Reloading keeps the view that a shared link named.
    location.reload();
    return;
  }
  if (reply?.status === 401) {
    refusal.textContent = "That is not the admin token, nor the viewer's.";
  } else {
    refusal.textContent = "recs does not answer, so the token could not be checked. Try again in a moment.";
  }
}

form.addEventListener("submit", signIn);
