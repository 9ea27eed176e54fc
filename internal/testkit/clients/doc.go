// Package clients holds only tests, in which real agents and the official MCP
// client drive the real binary. scripts/clients.sh installs them.
//
// Each client gets an empty environment and a scratch home, in a network
// namespace that has only loopback. A scripted server stands in for the model.
package clients
