package main

import (
	"encoding/json"
	"io"

	"rules_hunt/tools/internal/engine/exec"
	"rules_hunt/tools/internal/leg"
)

// runLegs serves requests until their stream ends or breaks.
func runLegs(engine *exec.Engine, sink exec.Sink, in io.Reader, out io.Writer) (*exec.Result, error) {
	requests := make(chan leg.Request)
	go func() {
		defer close(requests)
		for decoder := json.NewDecoder(in); ; {
			var request leg.Request
			if decoder.Decode(&request) != nil {
				return
			}
			requests <- request
		}
	}()
	return engine.RunLegs(sink, requests, func(reply leg.Reply) error { return json.NewEncoder(out).Encode(reply) })
}
