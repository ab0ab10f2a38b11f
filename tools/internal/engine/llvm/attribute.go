package llvm

import (
	"maps"
	"slices"

	"rules_hunt/tools/internal/engine/llvm/bitstream"
)

// A Flag is an attribute without a value, by its number in bitcode.
type Flag uint64

// The flags that the engine heeds.
const (
	NoInline           Flag = 14
	SanitizeAddress    Flag = 30
	SanitizeMemory     Flag = 32
	noUndef            Flag = 68
	NoSanitizerAnyKind Flag = 78 // disable_sanitizer_instrumentation
)

// attributes are those of a function or call that the engine heeds.
type attributes struct {
	flags   []Flag       // of the function as a whole
	names   []string     // its string attributes that have no value
	defined []int        // the parameters that are noundef
	byValue map[int]Type // by parameter
}

// result is the index among the parameters that stands for the result.
const result = -1

// Has says whether a function has a flag.
func (v *valueNode) Has(flag Flag) bool { return slices.Contains(v.attributes.flags, flag) }

// HasNamed says whether a function has a string attribute without a value.
func (v *valueNode) HasNamed(name string) bool { return slices.Contains(v.attributes.names, name) }

// ByValue is the type that parameter or argument i passes a copy of, or nil.
func (v *valueNode) ByValue(i int) Type { return v.attributes.byValue[i] }

// DefinedArgument says whether every bit of a call's argument i must be initialised.
func (v *valueNode) DefinedArgument(i int) bool { return slices.Contains(v.attributes.defined, i) }

// DefinedResult says whether every bit of a function's result must be initialised.
func (v *valueNode) DefinedResult() bool { return v.DefinedArgument(result) }

// The forms of attribute. Any other comes last in its group, and only in that of a parameter.
const (
	flagAttribute, numberAttribute, nameAttribute, textAttribute = 0, 1, 3, 4
	bareTypeAttribute, typeAttribute                             = 5, 6
)

func (r *reader) readAttributeGroup(record *bitstream.Record) {
	const byValueKey, wholeFunction = 3, 1<<32 - 1
	var group attributes
	param := int(record.Fields[1]) - 1
	for f := record.Fields[2:]; len(f) > 0; {
		switch f[0] {
		case flagAttribute, bareTypeAttribute:
			if flag := Flag(f[1]); record.Fields[1] == wholeFunction {
				group.flags = append(group.flags, flag)
			} else if flag == noUndef {
				group.defined = []int{param}
			}
			f = f[2:]
		case numberAttribute, typeAttribute:
			if f[1] == byValueKey {
				group.byValue = map[int]Type{param: r.types.numbered[f[2]]}
			}
			f = f[3:]
		case nameAttribute:
			name, rest := terminated(f[1:])
			group.names, f = append(group.names, text(name)), rest
		case textAttribute:
			_, f = terminated(f[1:])
			_, f = terminated(f)
		default:
			f = nil
		}
	}
	r.groups[record.Fields[0]] = group
}

// terminated cuts fields at their first zero.
func terminated(fields []uint64) (before, after []uint64) {
	end := slices.Index(fields, 0)
	return fields[:end], fields[end+1:]
}

func (r *reader) readAttributeList(record *bitstream.Record) {
	list := &attributes{byValue: map[int]Type{}}
	for _, number := range record.Fields {
		group := r.groups[number]
		list.flags = append(list.flags, group.flags...)
		list.names = append(list.names, group.names...)
		list.defined = append(list.defined, group.defined...)
		maps.Copy(list.byValue, group.byValue)
	}
	r.lists = append(r.lists, list)
}
