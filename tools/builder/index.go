package main

import (
	"context"
	"io"
	"net/url"
	"path"
	"path/filepath"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

// indexStep fills one folder with a copy of many reports, an index page, and their merged findings.
type indexStep struct {
	Hunts []struct {
		Label  string
		Report string // its folder
		Copy   string // where that goes, within Out
	}
	Out string
}

func (s *indexStep) run(context.Context, environment) error {
	var entries []report.IndexEntry
	var parts []*report.Report
	for _, hunt := range s.Hunts {
		result, err := copyReport(hunt.Report, filepath.Join(s.Out, hunt.Copy))
		if err != nil {
			return err
		}
		link := url.URL{Path: path.Join(hunt.Copy, htmlFile)}
		entries = append(entries, report.IndexEntry{Name: hunt.Label, Link: link.String(), Report: result})
		parts = append(parts, result)
	}
	err := outdir.Write(filepath.Join(s.Out, "index.html"), func(w io.Writer) error { return report.WriteIndex(w, entries) })
	if err != nil {
		return err
	}
	return outdir.Write(filepath.Join(s.Out, sarifFile), func(w io.Writer) error { return report.WriteSARIF(w, report.Merge(parts...)) })
}
