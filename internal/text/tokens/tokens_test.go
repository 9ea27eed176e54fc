package tokens

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

func TestEstimateIsNearO200k(t *testing.T) {
	source, err := os.ReadFile("tokens.go")
	if err != nil {
		t.Fatal(err)
	}
	sums, err := os.ReadFile("../../../go.sum")
	if err != nil {
		t.Fatal(err)
	}
	o200k := codec.NewO200kBase()
	for name, text := range map[string]string{
		"source":   string(source),
		"hashes":   string(sums),
		"test log": "=== RUN   TestRefund/partial\n--- PASS: TestRefund/partial (0.00s)\nok  \tshop/cart\t1.204s\n",
		"JSON":     `{"time":"2026-01-02T03:04:05Z","level":"info","msg":"request served","status":200,"path":"/api/v1/orders"}` + "\n",
		"Japanese": "データベースに接続できません。設定ファイルを確認してから、もう一度実行してください。\n",
	} {
		exact, err := o200k.Count(text)
		if err != nil {
			t.Fatal(err)
		}
		// The long form is priced from samples.
		copies := 2*windows*windowBytes/len(text) + 1
		for got, want := range map[Count]int{Estimate(text): exact, Estimate(strings.Repeat(text, copies)): exact * copies} {
			if math.Abs(float64(got)/float64(want)-1) > 0.2 {
				t.Errorf("%s: estimated %d, counted %d", name, got, want)
			}
		}
	}
}
