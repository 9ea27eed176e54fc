package doctor

import (
	"github.com/pleat/pleat/internal/app/model"
	"github.com/pleat/pleat/internal/app/settings"
)

// Model checks the word vectors that questions use, if any have been pulled.
func Model(s *settings.Settings) []Finding {
	shelf := model.ShelfOf(s)
	used, pulled := shelf.InUse()
	switch {
	case shelf.Off():
		return Report("model", "turned off by PLEAT_WORD_MODEL")
	case !pulled:
		return Report("model", "none; to let questions use other words than the output, run: "+shelf.Wanted().PullCommand())
	}
	_, err := used.Check()
	return Report("model", string(used.Name), err)
}
