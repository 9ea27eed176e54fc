package compact

func byFormat(Input) (Result, bool) { return Result{}, false }
