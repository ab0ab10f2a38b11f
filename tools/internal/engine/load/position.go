package load

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/outcome"
)

// A Position is a place in the source.
type Position = outcome.Position

// Locate gives the position of a site, followed by those of the calls that it was inlined into.
func (p *Program) Locate(f *code.Function, site int32) []Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	source := p.source(f)
	// Code that the compiler made up has no line: it borrows the next one, or else the function's.
	var location llvm.Location
	for _, instruction := range source.sites[site:min(int(site)+3, len(source.sites))] {
		if l := instruction.Location(); l != nil && l.Line() != 0 {
			location = l
			break
		}
	}
	if location == nil {
		position := Position{Function: f.Name}
		if scope := source.value.Subprogram(); scope != nil {
			position.File, position.Line = p.file(scope), scope.Line()
		}
		return []Position{position}
	}
	var positions []Position
	for ; location != nil; location = location.InlinedAt() {
		position := Position{Function: f.Name, File: p.file(location.Scope()), Line: location.Line(), Column: location.Column()}
		if location.InlinedAt() != nil {
			position.Function = location.Scope().FunctionName()
		}
		positions = append(positions, position)
	}
	return positions
}

// Lines gives the file and line of each site of a defined function. A site without one has line 0.
func (p *Program) Lines(f *code.Function) []Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	source := p.source(f)
	lines := make([]Position, len(source.sites))
	current := Position{Function: f.Name}
	if scope := source.value.Subprogram(); scope != nil {
		current.File = p.file(scope)
	}
	var previous llvm.Location
	for i, instruction := range source.sites {
		if location := instruction.Location(); location == nil {
			current.Line, previous = 0, nil
		} else if location != previous {
			current.File, current.Line, previous = p.file(location.Scope()), location.Line(), location
		}
		lines[i] = current
	}
	return lines
}

func (p *Program) source(f *code.Function) *source {
	source := &p.sources[f.Index]
	if source.sites == nil {
		for block := range source.value.Blocks() {
			for instruction := range block.Instructions() {
				source.sites = append(source.sites, instruction)
			}
		}
	}
	return source
}

func (p *Program) file(scope llvm.Scope) string {
	name, known := p.files[scope]
	if !known {
		name = scope.File()
		p.files[scope] = name
	}
	return name
}
