// Package ctest describes a regression test in C or C++. It stands between cfn and regress, so that the
// rules' builder does not depend on the parser of BUILD files, for which a user's Bazel would build a generator.
package ctest

import "rules_hunt/tools/internal/report"

// A Program repeats a finding in a function. It includes the function's source, and so sees its static
// functions and private types.
type Program struct {
	Finding report.Finding
	CXX     bool
	Source  string   // the function's
	Others  []string // the sources that it is linked with
	// Headers are all that the sources include, and Includes those that the test needs beside Source.
	Headers, Includes []string
	Flags, LinkFlags  []string
	Text              string // what follows the includes
}
