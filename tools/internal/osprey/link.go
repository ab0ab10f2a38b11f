package osprey

import (
	"regexp"
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/project"
)

// Link is a comment that asks for a C library: `// @link: NAME`, or `// @linkdir: FOLDER`.
type Link struct {
	Pos    diag.Pos
	Folder bool
	Value  string
}

// A directive for another system, such as `@link(windows):`, does not match.
var linkDirective = regexp.MustCompile(`^// ?@link(dir)?(?:\(linux\))?:\s*(\S.*)$`)

func linksOf(program *project.Program) []Link {
	var links []Link
	for _, file := range program.Files {
		if !strings.Contains(program.Sources[file], "@link") {
			continue
		}
		for i, line := range strings.Split(program.Sources[file], "\n") {
			if match := linkDirective.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
				links = append(links, Link{Pos: diag.Pos{File: file, Line: i + 1, Col: 1}, Folder: match[1] != "", Value: match[2]})
			}
		}
	}
	return links
}
