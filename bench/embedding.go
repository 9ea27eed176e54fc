package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// embeddingSettings name the server from scripts/ollama.sh. Without one, they are nil.
func embeddingSettings() []string {
	host := os.Getenv("PLEAT_TEST_OLLAMA")
	if host == "" {
		fmt.Print("Ollama is not measured: start a server with scripts/ollama.sh.\n\n")
		return nil
	}
	return []string{"OLLAMA_HOST=" + host, "PLEAT_EMBED_MODEL=" + os.Getenv("PLEAT_TEST_EMBED_MODEL"), "PLEAT_EMBED_TIMEOUT=1h"}
}

// benchEmbedding times the first question on the log nearest 1 MB in an empty
// stash, then on a rerun of it in which every time and fraction differs, then a later question.
func benchEmbedding(e *environment) error {
	env := embeddingSettings()
	if env == nil {
		return nil
	}
	log, err := e.logNearest(1e6)
	if err != nil {
		return err
	}
	rerun := filepath.Join(e.scratch, "rerun.log")
	if err := os.WriteFile(rerun, regexp.MustCompile(`\.\d+\w?\b`).ReplaceAllFunc(log.Data, nextDigits), 0o600); err != nil {
		return err
	}
	env = append(env, "PLEAT_STASH_DIR="+filepath.Join(e.scratch, "cold-stash"))
	rows := [][]string{{fmt.Sprintf("Embedding %s, %d bytes", log.Name, len(log.Data)), "Seconds"}}
	for _, step := range [][2]string{{"First question", log.Path}, {"First question on a rerun", rerun}, {"Later question", rerun}} {
		ref, err := e.stashFile(env, step[1])
		if err != nil {
			return err
		}
		start := time.Now()
		if _, err := e.pleat(env, "expand-ref", ref, "--prompt", "which compiler was used"); err != nil {
			return err
		}
		rows = append(rows, []string{step[0], fmt.Sprintf("%.2f", time.Since(start).Seconds())})
	}
	printTable(rows)
	return nil
}

func nextDigits(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return '0' + (r-'0'+1)%10
		}
		return r
	}, text)
}
