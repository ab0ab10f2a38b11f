package memory

// Narrow gives a heap block the request's size, which may be symbolic, and keeps its bytes.
func (s *Space) Narrow(o *Object, r Request) *Object {
	o = s.own(o)
	o.SizeExpr = r.SizeExpr
	o.setSize(min(r.Size, o.Capacity))
	return o
}

// SetName names a heap block that the process starts with.
func (s *Space) SetName(o *Object, name string) { s.own(o).Name = name }

// SetWritable turns a heap block that is never freed into a constant, or back.
func (s *Space) SetWritable(o *Object, writable bool) {
	o = s.own(o)
	if o.Kind = Constant; writable {
		o.Kind = Heap
	}
	o.setSize(o.Size)
}

// MarkMapped says that the object's poison stands for pages that cannot be touched.
func (s *Space) MarkMapped(o *Object) { s.own(o).Mapped = true }
