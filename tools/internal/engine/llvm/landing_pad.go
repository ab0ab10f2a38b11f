package llvm

// landingPad reads the clauses as operands. A filter is an array, and a catch a pointer.
func (b *bodyReader) landingPad() Type {
	t := b.typeField()
	b.next.number = b.field()
	for range b.field() {
		b.field()
		b.typed()
	}
	return t
}

// IsCleanup says whether a landing pad runs for an exception that none of its clauses takes.
func (v *valueNode) IsCleanup() bool { return v.number != 0 }
