package redact_test

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/redact"
)

func Example() {
	var r redact.Redactor
	fmt.Println(r.String("MAX_TOKENS=4096 API_TOKEN=" + strings.Repeat("x7Kq", 5)))
	// Output: MAX_TOKENS=4096 API_TOKEN=<redacted>
}
