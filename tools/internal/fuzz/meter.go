package fuzz

import (
	"sync"

	"rules_hunt/tools/internal/pipeline"
)

// A meter shows the progress of several runs of the engine as one.
type meter struct {
	show func(pipeline.Progress)

	mu    sync.Mutex
	parts []pipeline.Progress
}

// part returns the function to which one more run reports, or nil if nothing is shown.
func (m *meter) part() func(pipeline.Progress) {
	if m.show == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	number := len(m.parts)
	m.parts = append(m.parts, pipeline.Progress{})
	return func(latest pipeline.Progress) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.parts[number] = latest
		var all pipeline.Progress
		for _, p := range m.parts {
			all = pipeline.Progress{Steps: all.Steps + p.Steps, Paths: all.Paths + p.Paths, Covered: max(all.Covered, p.Covered), Errors: max(all.Errors, p.Errors)}
		}
		m.show(all)
	}
}
