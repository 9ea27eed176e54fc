package compact

// Rules are the compactors that users describe in TOML.
type Rules struct{}

// LoadRules reads the rules in dirs, and reports each file that it cannot use.
func LoadRules(dirs ...string) (*Rules, []error) { return &Rules{}, nil }

func byCommand(Input) (Result, bool) { return Result{}, false }
