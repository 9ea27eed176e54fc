package ollama

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// parseHost reads OLLAMA_HOST as Ollama does. Ollama's own reader takes the
// value only from the environment, and ours may come from config.toml.
func parseHost(setting string) (*url.URL, error) {
	text := strings.TrimSpace(strings.Trim(strings.TrimSpace(setting), `"'`))
	port := ""
	switch address, err := netip.ParseAddr(text); {
	case text == "ollama.com":
		text = "https://" + text
	case err == nil && address.Is6():
		text, port = "http://["+text+"]", defaultPort
	case !strings.Contains(text, "://"):
		text, port = "http://"+text, defaultPort
	}
	host, err := url.Parse(text)
	if err != nil || host.Scheme != "http" && host.Scheme != "https" {
		return nil, fmt.Errorf("OLLAMA_HOST is not an address; write it like 127.0.0.1:%s", defaultPort)
	}
	name := host.Hostname()
	// A server that listens on every address is reached on loopback.
	if address, err := netip.ParseAddr(name); name == "" || err == nil && address.IsUnspecified() {
		if name = "127.0.0.1"; address.Is6() {
			name = "::1"
		}
	}
	host.Host = strings.TrimSuffix(net.JoinHostPort(name, cmp.Or(host.Port(), port)), ":")
	return host, nil
}

const defaultPort = "11434"

// isLoopback looks up no name: what one resolves to can change before it is used.
func isLoopback(host *url.URL) bool {
	address, err := netip.ParseAddr(host.Hostname())
	return err == nil && address.Unmap().IsLoopback() || strings.EqualFold(host.Hostname(), "localhost")
}

func isCloudModel(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}
