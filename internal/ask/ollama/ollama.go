// Package ollama embeds text with an Ollama server. Without the user's opt-in,
// it sends text to no host but loopback and to no cloud model.
package ollama

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// A Config says which model to use, and where.
type Config struct {
	// Host is read as Ollama reads OLLAMA_HOST.
	Host, Model string
	// AllowRemote lets text leave this machine.
	AllowRemote bool
	Timeout     time.Duration
}

// A Model is an embedding model on a server. It is an index.Embedder.
type Model struct {
	client       *api.Client
	host         *url.URL
	name, digest string
	prefixes
}

// prefixes tell a model which side of a search a text is on. Ollama adds none.
type prefixes struct{ question, line string }

func prefixesOf(name string) prefixes {
	const retrieval = "Represent this sentence for searching relevant passages: "
	for _, known := range []struct {
		family string
		prefixes
	}{
		{"nomic-embed", prefixes{"search_query: ", "search_document: "}},
		{"embeddinggemma", prefixes{"task: search result | query: ", "title: none | text: "}},
		{"mxbai-embed", prefixes{question: retrieval}},
		{"e5-", prefixes{"query: ", "passage: "}},
	} {
		if strings.Contains(strings.ToLower(name), known.family) {
			return known.prefixes
		}
	}
	return prefixes{}
}

// requestLimit frees the background indexer from a server that hangs.
const requestLimit = 2 * time.Minute

const optIn = "; set PLEAT_EMBED_ALLOW_REMOTE=1 to send output there"

// Connect returns the model that c names. It sends no text.
func Connect(ctx context.Context, c Config) (*Model, error) {
	host, err := parseHost(c.Host)
	switch {
	case err != nil:
		return nil, err
	case !c.AllowRemote && !isLoopback(host):
		return nil, fmt.Errorf("OLLAMA_HOST %s is not loopback%s", host.Host, optIn)
	case !c.AllowRemote && isCloudModel(c.Model):
		return nil, fmt.Errorf("%s is a cloud model%s", c.Model, optIn)
	}
	// A redirect or a proxy could take the text anywhere.
	web := &http.Client{Timeout: requestLimit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if isLoopback(host) {
		web.Transport = &http.Transport{DisableKeepAlives: true}
	}
	m := &Model{client: api.NewClient(host, web), host: host, name: c.Model, prefixes: prefixesOf(c.Model)}
	listed, err := m.client.List(ctx)
	if status, ok := errors.AsType[api.StatusError](err); ok && status.StatusCode == http.StatusNotFound {
		return m, nil // a gateway may serve embeddings alone
	} else if err != nil {
		return nil, m.explain(ctx, err)
	}
	for _, model := range listed.Models {
		if !strings.EqualFold(model.Name, m.name) && !strings.EqualFold(model.Name, m.name+":latest") {
			continue
		}
		if m.digest = model.Digest; model.RemoteHost != "" && !c.AllowRemote {
			return nil, fmt.Errorf("%s runs on %s%s", m.name, model.RemoteHost, optIn)
		}
	}
	return m, nil
}

// Check reports what stands between c and a working model, and the next move.
func Check(ctx context.Context, c Config) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	m, err := Connect(ctx, c)
	if err == nil {
		_, err = m.EmbedQuestions(ctx, []string{"ready"})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no reply from Ollama within %s; raise PLEAT_EMBED_TIMEOUT", c.Timeout)
	}
	return err
}

// ID changes whenever the vector of a line would.
func (m *Model) ID() string { return strings.Join([]string{m.name, m.digest, m.line}, "\n") }

// EmbedLines returns a vector for each line of an output.
func (m *Model) EmbedLines(ctx context.Context, texts []string) ([][]float32, error) {
	return m.embed(ctx, m.line, texts)
}

// EmbedQuestions returns a vector for each question.
func (m *Model) EmbedQuestions(ctx context.Context, texts []string) ([][]float32, error) {
	return m.embed(ctx, m.question, texts)
}

func (m *Model) embed(ctx context.Context, prefix string, texts []string) ([][]float32, error) {
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = prefix + text
	}
	// No options are sent: any that differ from another client's make Ollama reload the model.
	response, err := m.client.Embed(ctx, &api.EmbedRequest{Model: m.name, Input: input})
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	return response.Embeddings, nil
}

func (m *Model) explain(ctx context.Context, err error) error {
	status, answered := errors.AsType[api.StatusError](err)
	switch _, unreachable := errors.AsType[*url.Error](err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case answered && status.StatusCode == http.StatusNotFound:
		return fmt.Errorf("there is no model %[1]s in Ollama; run: ollama pull %[1]s", m.name)
	case unreachable:
		return fmt.Errorf("cannot reach Ollama at %s; run: ollama serve", m.host.Host)
	}
	return fmt.Errorf("the server at %s did not embed (%.160s); check that it is Ollama and that %s is an embedding model",
		m.host.Host, strings.Join(strings.Fields(err.Error()), " "), m.name)
}
