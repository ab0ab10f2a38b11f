package mir

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"

	"rules_hunt/tools/internal/osprey/diag"
)

// debugInfo writes the line tables that make every engine and sanitizer name Osprey lines.
type debugInfo struct {
	out       *ir.Module
	unit      *metadata.DICompileUnit
	signature *metadata.DISubroutineType
	files     map[string]*metadata.DIFile
}

func newDebugInfo(out *ir.Module, file string) *debugInfo {
	d := &debugInfo{out: out, files: map[string]*metadata.DIFile{}}
	d.unit = &metadata.DICompileUnit{
		Distinct:     true,
		Language:     enum.DwarfLangC99,
		File:         d.file(file),
		Producer:     "rules_hunt",
		EmissionKind: enum.EmissionKindFullDebug,
	}
	d.signature = &metadata.DISubroutineType{Types: &metadata.Tuple{MetadataID: -1}}
	d.add(d.unit)
	d.add(d.signature)
	out.NamedMetadataDefs["llvm.dbg.cu"] = &metadata.NamedDef{Name: "llvm.dbg.cu", Nodes: []metadata.Node{d.unit}}
	out.NamedMetadataDefs["llvm.module.flags"] = &metadata.NamedDef{
		Name:  "llvm.module.flags",
		Nodes: []metadata.Node{d.flag("Debug Info Version", 3)},
	}
	return d
}

func (d *debugInfo) add(node metadata.Definition) {
	node.SetID(int64(len(d.out.MetadataDefs)))
	d.out.MetadataDefs = append(d.out.MetadataDefs, node)
}

func (d *debugInfo) flag(name string, value int64) *metadata.Tuple {
	const warnOnMismatch = 2
	flag := &metadata.Tuple{Fields: []metadata.Field{
		constant.NewInt(types.I32, warnOnMismatch), &metadata.String{Value: name}, constant.NewInt(types.I32, value),
	}}
	d.add(flag)
	return flag
}

func (d *debugInfo) file(name string) *metadata.DIFile {
	if d.files[name] == nil {
		d.files[name] = &metadata.DIFile{Filename: name}
		d.add(d.files[name])
	}
	return d.files[name]
}

// scope is the debug metadata of one function.
type scope struct {
	info    *debugInfo
	fn      *Func
	program *metadata.DISubprogram
	// The statements of a project's entry come from many files.
	foreign map[string]*metadata.DILexicalBlockFile
}

func (d *debugInfo) scope(f *Func, fn *ir.Func) *scope {
	if f.Source == "" {
		return nil
	}
	file := d.file(f.Pos.File)
	program := &metadata.DISubprogram{
		Distinct:     true,
		Name:         f.Source,
		Scope:        file,
		File:         file,
		Line:         int64(f.Pos.Line),
		ScopeLine:    int64(f.Pos.Line),
		Type:         d.signature,
		IsDefinition: true,
		SPFlags:      enum.DISPFlagDefinition,
		Unit:         d.unit,
	}
	d.add(program)
	fn.Metadata = append(fn.Metadata, &metadata.Attachment{Name: "dbg", Node: program})
	return &scope{info: d, fn: f, program: program, foreign: map[string]*metadata.DILexicalBlockFile{}}
}

// location is the attachment for an instruction at pos; none in a helper.
func (s *scope) location(pos diag.Pos) ir.Metadata {
	if s == nil {
		return nil
	}
	if pos.Line == 0 {
		pos = s.fn.Pos
	}
	var within metadata.Field = s.program
	if pos.File != s.fn.Pos.File {
		if s.foreign[pos.File] == nil {
			s.foreign[pos.File] = &metadata.DILexicalBlockFile{Scope: s.program, File: s.info.file(pos.File)}
			s.info.add(s.foreign[pos.File])
		}
		within = s.foreign[pos.File]
	}
	const maxColumn = 1<<16 - 1
	at := &metadata.DILocation{MetadataID: -1, Line: int64(pos.Line), Column: min(int64(pos.Col), maxColumn), Scope: within}
	return ir.Metadata{{Name: "dbg", Node: at}}
}
