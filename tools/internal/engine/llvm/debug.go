package llvm

import "rules_hunt/tools/internal/engine/llvm/bitstream"

// A Location is a place in the source.
type Location = *metadata

// A Scope is a function or a block inside one.
type Scope = *metadata

// metadata holds the fields of strings, files, scopes and locations that positions need.
type metadata struct {
	line, column int32
	isFunction   bool
	scope        *metadata
	inlinedAt    *metadata
	file, name   *metadata
	text         []byte
}

// Location is where an instruction came from, or nil.
func (v *valueNode) Location() Location { return v.location }

// Subprogram is a function's scope, or nil.
func (v *valueNode) Subprogram() Scope { return v.symbol.subprogram }

func (m *metadata) Line() int           { return int(m.line) }
func (m *metadata) Column() int         { return int(m.column) }
func (m *metadata) Scope() Scope        { return m.scope }
func (m *metadata) InlinedAt() Location { return m.inlinedAt }

// File is the name of the scope's source file, as the compiler was given it.
func (m *metadata) File() string {
	if m == nil || m.file == nil || m.file.name == nil {
		return ""
	}
	return string(m.file.name.text)
}

// FunctionName is the source name of the function that holds a scope.
func (m *metadata) FunctionName() string {
	for m != nil && !m.isFunction {
		m = m.scope
	}
	if m == nil || m.name == nil {
		return ""
	}
	return string(m.name.text)
}

// The records of the metadata block.
const (
	metadataValue, metadataTuple                                          = 2, 3
	metadataName, metadataKind, metadataLocation, metadataNamedNode       = 4, 6, 7, 10
	metadataFile, metadataSubprogram, metadataBlock, metadataBlockFile    = 16, 21, 22, 23
	metadataStrings, metadataOfGlobal, metadataIndexOffset, metadataIndex = 35, 36, 38, 39
)

// optional resolves a metadata number that is stored plus one, with 0 for none.
func (r *reader) optional(stored uint64) *metadata {
	if stored == 0 {
		return nil
	}
	return r.metadata.at(stored - 1)
}

func (r *reader) readMetadata(record *bitstream.Record) {
	switch f := record.Fields; record.Code {
	case metadataName, metadataKind, metadataNamedNode, metadataOfGlobal, metadataIndexOffset, metadataIndex:
	case metadataStrings:
		lengths, rest := bitstream.New(record.Blob[:f[1]]), record.Blob[f[1]:]
		for range f[0] {
			length := lengths.Variable(6)
			r.metadata.define().text, rest = rest[:length], rest[length:]
		}
	case metadataValue:
		r.wrapped[r.metadata.define()] = r.values.at(f[1])
	case metadataTuple:
		if tuple := r.metadata.define(); len(f) == 2 {
			r.pairs[tuple] = [2]*metadata{r.optional(f[0]), r.optional(f[1])}
		}
	case metadataLocation:
		*r.metadata.define() = metadata{line: int32(f[1]), column: int32(f[2]), scope: r.metadata.at(f[3]), inlinedAt: r.optional(f[4])}
	case metadataFile:
		*r.metadata.define() = metadata{name: r.optional(f[1])}
	case metadataSubprogram:
		*r.metadata.define() = metadata{isFunction: true, name: r.optional(f[2]), file: r.optional(f[4]), line: int32(f[5])}
	case metadataBlock, metadataBlockFile:
		*r.metadata.define() = metadata{scope: r.optional(f[1]), file: r.optional(f[2])}
	default:
		r.metadata.skip()
	}
}
