package report

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outcome"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
	Properties  struct {
		Program string  `json:"program"`
		Verdict Verdict `json:"verdict"`
	} `json:"properties"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          Class     `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	Rule         Class              `json:"ruleId"`
	Level        string             `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations"`
	Fingerprints map[string]string  `json:"partialFingerprints,omitempty"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	Stacks       []sarifStack       `json:"stacks,omitempty"`
	Properties   struct {
		Replay Replay  `json:"replay"`
		Inputs []Input `json:"inputs"`
	} `json:"properties"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

type sarifStack struct {
	Frames []sarifFrame `json:"frames"`
}

type sarifFrame struct {
	Location sarifLocation `json:"location"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region *sarifRegion `json:"region,omitempty"`
	} `json:"physicalLocation"`
	Logical []sarifFunction `json:"logicalLocations,omitempty"`
}

type sarifRegion struct {
	Line int `json:"startLine"`
}

type sarifFunction struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// WriteSARIF writes SARIF 2.1.0: a result for each finding, and a notification for each reason for incompleteness.
func WriteSARIF(w io.Writer, r *Report) error {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}, Results: []sarifResult{}}
	run.Tool.Driver.Name = "rules_hunt"
	run.Properties.Program, run.Properties.Verdict = r.Program, r.Verdict
	for _, class := range slices.Sorted(maps.Keys(outcome.Meanings)) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{class, sarifMessage(class.Meaning())})
	}
	for _, entry := range r.Incomplete {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications,
			sarifNotification{"warning", sarifMessage("the hunt did not finish: " + entry.words())})
	}
	for i := range r.Findings {
		run.Results = append(run.Results, sarifResultOf(&r.Findings[i], r.Program))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func sarifResultOf(f *Finding, program string) sarifResult {
	lines := []string{f.Class.Meaning() + ": " + Plain(f.Message)}
	for _, fact := range f.inputFacts() {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	lines = append(lines, "replay: "+f.replayWords())
	result := sarifResult{Rule: f.Class, Level: f.severity(), Message: sarifMessage(strings.Join(lines, "\n"))}
	result.Properties.Replay, result.Properties.Inputs = f.Replay, orEmpty(f.Inputs)
	// Code scanning refuses a whole file for one result without a location.
	result.Locations = []sarifLocation{sarifLocationOf(Frame{Function: f.Function, File: cmp.Or(f.File, programFile(program)), Line: max(f.Line, 1)})}
	if f.Fingerprint != "" {
		result.Fingerprints = map[string]string{"rulesHunt/v1": f.Fingerprint}
	}
	if f.Suppressed != "" {
		result.Suppressions = []sarifSuppression{{"external", Plain(f.Suppressed)}}
	}
	if len(f.Stack) > 0 {
		var stack sarifStack
		for _, frame := range f.Stack {
			stack.Frames = append(stack.Frames, sarifFrame{sarifLocationOf(frame)})
		}
		result.Stacks = []sarifStack{stack}
	}
	return result
}

func sarifLocationOf(frame Frame) sarifLocation {
	var location sarifLocation
	location.Physical.Artifact.URI = fileURL(frame.File)
	if frame.Line > 0 {
		location.Physical.Region = &sarifRegion{frame.Line}
	}
	if frame.Function != "" {
		location.Logical = []sarifFunction{{frame.Function, "function"}}
	}
	return location
}

// sarifMarkup escapes SARIF's placeholders, "{0}", and its links, "[text](target)".
var sarifMarkup = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

func sarifMessage(text string) sarifText { return sarifText{sarifMarkup.Replace(text)} }

// programFile is the program's first source, or the BUILD file of a hunt that has none and goes by its label.
func programFile(program string) string {
	if _, label, isLabel := strings.Cut(program, "//"); isLabel && strings.Contains(label, ":") {
		folder, _, _ := strings.Cut(label, ":")
		return path.Join(folder, "BUILD.bazel")
	}
	return program
}
