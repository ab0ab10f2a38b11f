package report

// verdictWords names the outcome for one function. That of a comparison says whether the versions agree.
func (f Function) verdictWords() string {
	switch {
	case f.Comparison != nil && f.Verdict == VerdictExhausted:
		return "same"
	case f.Comparison != nil && f.Verdict == VerdictFindings:
		return "differs"
	}
	return string(f.Verdict)
}

func (f Function) workWords() string {
	paths := count(f.Explored.Paths, "path")
	switch c := f.Comparison; {
	case c != nil && c.Unchanged:
		return "its code is unchanged"
	case c != nil && c.OldFailures > 0:
		return paths + "; left out, as the old version fails: " + count(c.OldFailures, "path")
	}
	return paths
}
