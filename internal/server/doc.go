// Package server is the HTTP API: the storefront's routes, the collector's, the reports and the dashboard.
//
// Each file of handlers declares what it needs of the features as a small interface, and adds its own routes.
// routes.go lists those files' handlers, and features.go gives them the real features.
//
// The invariants:
//   - Every route is added through the router with its access level, so that each one is guarded and measured.
//   - A handler returns its error. Only problem.go chooses the status and the words.
//   - The cause of a failure on our side names hosts and paths, so only the admin is told it.
//   - The server starts, and takes events, while the cluster is down.
package server
