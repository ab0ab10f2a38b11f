package report

import (
	"encoding/xml"
	"io"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a case for the verdict, and one for each finding and each function.
// It holds a failure exactly when the expectation's Check has one.
func WriteJUnit(w io.Writer, name string, r *Report, expectation Expectation) error {
	suite := junitSuite{Name: Plain(name)}
	verdict := junitCase{Name: "verdict", Output: r.Headline()}
	if shortfalls := expectation.shortfalls(r); len(shortfalls) > 0 {
		verdict.Failure = &junitOutcome{shortfalls[0], strings.Join(shortfalls, "\n")}
	}
	suite.add(verdict)
	objections := map[string]*junitOutcome{}
	for i := range r.Findings {
		f := &r.Findings[i]
		var page textPage
		page.finding(f)
		entry := junitCase{Name: Plain(f.Key()), File: Plain(f.File), Line: f.Line}
		if f.Entry != "" {
			entry.Name += " from " + Plain(f.Entry)
		}
		if objection := expectation.objection(f); objection != "" {
			entry.Failure = &junitOutcome{objection, page.String()}
			objections[f.Entry] = entry.Failure
		} else {
			entry.Output = page.String()
		}
		suite.add(entry)
	}
	for _, row := range r.Functions {
		entry := junitCase{Name: Plain(row.Function), Failure: objections[row.Function], Output: Plain(string(row.Verdict))}
		if expectation.Exhausted && row.Verdict == VerdictIncomplete {
			entry.Failure = &junitOutcome{Message: "expected exhausted, but the hunt did not finish"}
		}
		suite.add(entry)
	}
	for _, row := range r.Skipped {
		suite.add(junitCase{Name: Plain(row.Function), Skipped: &junitOutcome{Message: Plain(row.Reason)}})
	}
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	return err
}

func (s *junitSuite) add(entry junitCase) {
	entry.Class = s.Name
	s.Cases = append(s.Cases, entry)
	s.Tests++
	if entry.Failure != nil {
		s.Failures++
	}
	if entry.Skipped != nil {
		s.Skipped++
	}
}
