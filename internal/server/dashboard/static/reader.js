// Who is signed in.

/** A viewer is offered no changes and no customer's list. It is the server that refuses them. */
export const reader = { isViewer: false };
