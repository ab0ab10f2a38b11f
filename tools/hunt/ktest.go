package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/witness"
)

func defineKTest(flags *pflag.FlagSet) action {
	raw := flags.String("raw", "", "print only the bytes of the stream or object `NAME`, such as stdin")
	return func(paths []string) (int, error) {
		if len(paths) == 0 {
			return 0, usageError("name a .ktest FILE")
		}
		for _, path := range paths {
			test, err := ktest.Read(path)
			if err != nil {
				return 0, err
			}
			env, err := witness.Decode(test)
			if err != nil {
				return 0, fmt.Errorf("%s is corrupt: %w", path, err)
			}
			if *raw != "" {
				err = printRaw(path, env.Values, *raw)
			} else {
				err = printValues(path, env.Values)
			}
			if err != nil {
				return 0, err
			}
		}
		return exitClean, nil
	}
}

func printRaw(path string, values []witness.Value, name string) error {
	for _, value := range values {
		if value.Name == name {
			_, err := os.Stdout.Write(value.Bytes)
			return err
		}
	}
	return fmt.Errorf("%s has no object %q; leave out --raw to see those that it has", path, name)
}

func printValues(path string, values []witness.Value) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s:\n", report.Plain(path))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  object\tbytes\tvalue\thex")
	for _, value := range values {
		fmt.Fprintf(table, "  %s\t%d\t%s\t%x\n", report.Plain(value.Name), len(value.Bytes), spell(value), value.Bytes)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Print(text.String())
	return err
}

// spell shows a stream as text, and an object of an integer's size as a number too.
func spell(value witness.Value) string {
	text := fmt.Sprintf("%+q", value.Bytes)
	if value.Stream {
		return text
	}
	var number int64
	switch len(value.Bytes) {
	case 4:
		number = int64(int32(binary.LittleEndian.Uint32(value.Bytes)))
	case 8:
		number = int64(binary.LittleEndian.Uint64(value.Bytes))
	default:
		return text
	}
	if strings.Contains(text, `\x`) {
		return fmt.Sprint(number)
	}
	return fmt.Sprintf("%d or %s", number, text)
}
