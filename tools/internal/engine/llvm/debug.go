package llvm

// A Location is a DILocation. Zero means none.
type Location uintptr

// A Scope is a DISubprogram or a block inside one.
type Scope uintptr

var (
	debugLocation   = bind("InstructionGetDebugLoc")
	debugLine       = bind("GetDebugLocLine")
	subprogram      = bind("GetSubprogram")
	locationLine    = bind("DILocationGetLine")
	locationColumn  = bind("DILocationGetColumn")
	locationScope   = bind("DILocationGetScope")
	locationInlined = bind("DILocationGetInlinedAt")
	scopeFile       = bind("DIScopeGetFile")
	fileName        = bind("DIFileGetFilename")
	metadataKind    = bind("GetMetadataKind")
	metadataAsValue = bind("MetadataAsValue")
	valueAsMetadata = bind("ValueAsMetadata")
	metadataString  = bind("GetMDString")
)

// Location is where an instruction came from.
func (v Value) Location() Location { return Location(debugLocation.call(uintptr(v))) }

// Subprogram is a function's scope, or zero.
func (v Value) Subprogram() Scope { return Scope(subprogram.call(uintptr(v))) }

// Line is where a function with a Subprogram begins.
func (v Value) Line() int { return debugLine.int(uintptr(v)) }

func (l Location) Line() int           { return locationLine.int(uintptr(l)) }
func (l Location) Column() int         { return locationColumn.int(uintptr(l)) }
func (l Location) Scope() Scope        { return Scope(locationScope.call(uintptr(l))) }
func (l Location) InlinedAt() Location { return Location(locationInlined.call(uintptr(l))) }

// File is the name of the scope's source file, as the compiler was given it.
func (s Scope) File() string {
	file := scopeFile.call(uintptr(s))
	if file == 0 {
		return ""
	}
	return fileName.text(file)
}

// FunctionName is the source name of the function that holds a scope.
func (m *Module) FunctionName(s Scope) string {
	const subprogramKind, parentOperand, nameOperand = 17, 1, 2
	node := Value(metadataAsValue.call(m.context, uintptr(s)))
	for metadataKind.int(valueAsMetadata.call(uintptr(node))) != subprogramKind {
		if node = node.Operand(parentOperand); node == 0 {
			return ""
		}
	}
	if name := node.Operand(nameOperand); name != 0 {
		return metadataString.text(uintptr(name))
	}
	return ""
}
