package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

type schema struct {
	Type       string              `json:"type"`
	Properties map[string]property `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

type property struct {
	Type        string    `json:"type"`
	Items       *property `json:"items,omitempty"`
	Description string    `json:"description,omitempty"`
}

func (s schema) names() string { return strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ") }

// decode checks arguments against input. It takes any value whose meaning is plain,
// where the SDK's own check would cost a turn.
func decode[R any](arguments json.RawMessage, input schema) (request R, err error) {
	var fields map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &fields) != nil {
		return request, fmt.Errorf("the arguments are not an object; give %s", input.names())
	}
	for _, name := range input.Required {
		if fields[name] == nil {
			return request, fmt.Errorf("%s is missing; give it", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		want, known := input.Properties[name]
		if !known {
			return request, fmt.Errorf("there is no argument %.40q; use %s", name, input.names())
		}
		value := string(fields[name])
		if name == "lines" {
			value = wholeNumber(value)
		}
		if json.Unmarshal(fmt.Appendf(nil, "{%q:%s}", name, want.convert(value)), &request) != nil {
			return request, fmt.Errorf("%s has the wrong type; give it as %s", name, want.Type)
		}
	}
	return request, nil
}

// convert rewrites a JSON value as the type of p, if it can: 5 as "5", "5" and 5.0 as 5,
// "true" as true, and one item as a list of it.
func (p property) convert(value string) string {
	if value == "null" || value == `""` {
		return "null"
	}
	var text string
	isText := json.Unmarshal([]byte(value), &text) == nil
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case p.Type == "array":
		items := []json.RawMessage{json.RawMessage(value)}
		if strings.HasPrefix(value, "[") && json.Unmarshal([]byte(value), &items) != nil {
			return value
		}
		converted := make([]string, len(items))
		for i, item := range items {
			converted[i] = p.Items.convert(string(item))
		}
		return "[" + strings.Join(converted, ",") + "]"
	case p.Type == "string" && isNumber(value):
		return `"` + value + `"` // as it was written, since it may be a ref or a pattern
	case p.Type == "integer" && isText && isNumber(text):
		return wholeNumber(text)
	case p.Type == "integer":
		return wholeNumber(value)
	case p.Type == "boolean" && (text == "true" || text == "false"):
		return text
	}
	return value
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// wholeNumber writes 5.0 as 5, and leaves anything else as it is.
func wholeNumber(text string) string {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 {
		return strconv.Itoa(int(n))
	}
	return text
}
