package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Match checks a report against the part of one that a test expects, both as JSON. Objects
// must agree on the keys that want gives, and arrays in length and order.
func Match(want, got []byte) error {
	var values [2]any
	for i, text := range [][]byte{want, got} {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&values[i]); err != nil {
			return err
		}
	}
	return match("report", values[0], values[1])
}

func match(path string, want, got any) error {
	var failures []error
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok {
			return mismatch(path, want, got)
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			failures = append(failures, match(path+"."+key, want[key], object[key]))
		}
	case []any:
		array, ok := got.([]any)
		if !ok || len(array) != len(want) {
			return mismatch(path, want, got)
		}
		for i := range want {
			failures = append(failures, match(fmt.Sprintf("%s[%d]", path, i), want[i], array[i]))
		}
	default:
		if want != got {
			return mismatch(path, want, got)
		}
	}
	return errors.Join(failures...)
}

func mismatch(path string, want, got any) error {
	wantText, _ := json.Marshal(want) // both came from JSON
	gotText, _ := json.Marshal(got)
	return fmt.Errorf("%s is %.2000s, want %s", path, gotText, wantText)
}
