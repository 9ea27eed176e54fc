package index

import "slices"

func (r *ranking) absent() (absent []string) {
	for _, m := range r.matches {
		if m.best == 0 && !m.Vague() && !m.Part && (!r.timed || !m.NamesShape()) {
			absent = append(absent, m.Text)
		}
	}
	return absent
}

// relevant reports whether the text has enough of the question's subject to answer it.
func (r *ranking) relevant() bool {
	const fewLines = 5
	var asked, found float64
	for _, m := range r.matches {
		if m.Name() && len(m.exact) > 0 && len(m.exact) <= fewLines {
			return true
		}
		weight := m.Weight
		// A line can give a version or a size without that word.
		if m.Vague() || m.everywhere || m.best == 0 && m.NamesShape() && !r.timed {
			weight /= 10
		}
		switch asked += weight; {
		case m.direct(), m.NamesShape() && r.timed:
			found += weight
		case m.best > 0:
			found += weight * 0.8
		}
	}
	return found > 0 && found >= asked*0.35
}

// worthGuessing reports whether the text has any of the question's subject, and no name that it lacks.
func (r *ranking) worthGuessing() bool {
	return !r.lacksName() && slices.ContainsFunc(r.matches, func(m match) bool { return m.best > 0 && m.Subject() && !m.everywhere })
}

// lacksName reports whether the question is about a name or value that the text does not have.
func (r *ranking) lacksName() bool {
	return slices.ContainsFunc(r.matches, func(m match) bool { return m.Name() && m.best == 0 })
}
