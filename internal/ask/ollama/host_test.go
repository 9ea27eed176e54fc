package ollama

import "testing"

func TestHostsAreReadAsOllamaReadsThem(t *testing.T) {
	for setting, want := range map[string]struct {
		url      string
		loopback bool
	}{
		"":                           {"http://127.0.0.1:11434", true},
		`"localhost"`:                {"http://localhost:11434", true},
		":8000":                      {"http://127.0.0.1:8000", true},
		"0.0.0.0":                    {"http://127.0.0.1:11434", true},
		"::":                         {"http://[::1]:11434", true},
		"[::1]":                      {"http://[::1]:11434", true},
		"http://127.0.0.2/llm":       {"http://127.0.0.2/llm", true},
		"ollama.com":                 {"https://ollama.com", false},
		"gpu.example":                {"http://gpu.example:11434", false},
		"localhost.example":          {"http://localhost.example:11434", false},
		"http://localhost@a.example": {"http://localhost@a.example", false},
	} {
		host, err := parseHost(setting)
		if err != nil || host.String() != want.url || isLoopback(host) != want.loopback {
			t.Errorf("%q gives %v, %v; want %v", setting, host, err, want)
		}
	}
	if _, err := parseHost("ftp://localhost"); err == nil {
		t.Error("another scheme is accepted")
	}
}
