package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// WriteJSON writes report.json. The lists that every report has are never null.
func WriteJSON(w io.Writer, r *Report) error {
	stored := *r
	stored.Version = Version
	stored.Incomplete = orEmpty(r.Incomplete)
	stored.Skipped = orEmpty(r.Skipped)
	stored.Findings = make([]Finding, len(r.Findings))
	for i, finding := range r.Findings {
		finding.Files = orEmpty(finding.Files)
		finding.Inputs = orEmpty(finding.Inputs)
		finding.Arguments = orEmpty(finding.Arguments)
		stored.Findings[i] = finding
	}
	stored.Coverage = nil
	for _, file := range r.Coverage {
		file.Covered, file.Uncovered = orEmpty(file.Covered), orEmpty(file.Uncovered)
		stored.Coverage = append(stored.Coverage, file)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(&stored)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Read loads a report.json.
func Read(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("%s is not a hunt report: %w", path, err)
	}
	if r.Version != Version {
		return nil, fmt.Errorf("%s has format version %d; this release reads version %d", path, r.Version, Version)
	}
	return &r, nil
}
