// Consent, the page's life, and what the page may call.

/**
 * Gives or withdraws consent. Withdrawing it clears all that the script has stored.
 * @param {boolean} given
 */
function consent(given) {
  consentRefused = given !== true;
  if (consentRefused) {
    unsettled = null;
    awaitingConsent.length = 0;
    storedKeys("").forEach(discard);
    return;
  }
  if (asksForConsent) {
    save("consent", true);
  }
  awaitingConsent.splice(0).forEach(record);
  for (const [element, options] of renderedWithoutConsent) {
    render(element, options);
  }
  renderedWithoutConsent.clear();
}

function sendBeforeLeaving() {
  settleSearch();
  flush();
}

function start() {
  addEventListener("pagehide", sendBeforeLeaving);
  document.addEventListener("visibilitychange", () => (document.hidden ? sendBeforeLeaving() : flush()));
  addEventListener("online", flush);
  addEventListener("input", noteTyping, { capture: true });
  Object.assign(window, { recs: { track, recommend, render, shown, clicked, consent } });
  if (hasConsent()) {
    discardOldClicks();
    flushIn(GATHER_MS);
  }
}

start();
