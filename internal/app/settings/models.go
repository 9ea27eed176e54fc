package settings

import "github.com/pleat/pleat/internal/ask/ollama"

// Ollama returns the settings of the embedding server.
func (s *Settings) Ollama() ollama.Config {
	return ollama.Config{Host: s.OllamaHost, Model: s.EmbedModel, AllowRemote: s.EmbedAllowRemote, Timeout: s.EmbedTimeout}
}
