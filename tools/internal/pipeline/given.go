package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/replay"
)

// mostGivenBytes bounds the data that a module holds. The engine stops at a file that does not fit.
const mostGivenBytes = 16 << 20

// give fills the libc model's tables of the files and variables that the user gives the program.
func give(module *irtext.Module, setting replay.Setting) error {
	files, err := setting.Files()
	if err != nil {
		return err
	}
	constants := 0
	constant := func(text string) string {
		constants++
		module.Symbols = append(module.Symbols, irtext.NewSymbol(fmt.Sprintf("@hunt.given.%d = private constant %s", constants, irtext.CString(text))))
		return fmt.Sprintf("@hunt.given.%d", constants)
	}
	var rows []string
	addRow := func(name, content string, size int64) {
		rows = append(rows, fmt.Sprintf("{ ptr %s, ptr %s, i64 %d }", constant(name), content, size))
	}
	room, contents, folders := int64(mostGivenBytes), map[string]string{}, map[string]bool{}
	for _, file := range files {
		info, err := os.Stat(file.Path)
		if err != nil {
			return err
		}
		if contents[file.Path] == "" && info.Size() <= room {
			text, err := os.ReadFile(file.Path)
			if err != nil {
				return err
			}
			contents[file.Path], room = constant(string(text)), room-info.Size()
		}
		addRow(file.Name, cmp.Or(contents[file.Path], "null"), info.Size())
		for folder := path.Dir(file.Name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		addRow(folder, "null", 0)
	}
	defineTable(module, "hunt_given_files", "{ ptr, ptr, i64 }", rows)

	var variables []string
	for _, variable := range setting.Env {
		variables = append(variables, constant(variable))
	}
	defineTable(module, "hunt_given_environment", "ptr", variables)
	return nil
}

// defineTable ends the rows with one of zeros. Without rows, the model's own empty table stays.
func defineTable(module *irtext.Module, name, rowType string, rows []string) {
	if len(rows) > 0 {
		rows = append(rows, "zeroinitializer")
		module.Define(fmt.Sprintf("@%s = constant [%d x %s] [%[3]s %s]", name, len(rows), rowType, strings.Join(rows, ", "+rowType+" ")))
	}
}
