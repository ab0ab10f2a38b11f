package syntax

// The statements of the module system. Package project resolves them, so no later phase sees one.
type (
	// Import is `import ns::Path`, with `as Alias`, `::{members}` or `::*`.
	Import struct {
		At
		Namespace string
		Quoted    bool // the namespace is written as a string
		Path      []string
		Alias     string
		Members   []ImportMember // not nil if a list is written, even an empty one
		Wildcard  bool
	}

	// Namespace adds Body to a namespace. `namespace name;` takes the rest of its file as Body.
	Namespace struct {
		At
		Name   string
		Quoted bool
		Body   []Stmt
	}

	// Module is `module Name : Signature { items }`, or `state module`.
	Module struct {
		At
		Name      string // may be qualified
		State     bool
		Signature string // "" if there is none
		Extra     bool   // `: Signature + extra`
		Items     []Item
	}

	// Signature is `signature Name { items }`. Its items are declarations without values or bodies.
	Signature struct {
		At
		Name  string
		Items []Item
	}
)

// ImportMember is `name` or `name as alias`.
type ImportMember struct {
	At
	Name, Alias string
}

// Item is a declaration in a Module or Signature.
type Item struct {
	Decl     Stmt
	Exported bool
	Opaque   bool
}

func (*Import) stmt()    {}
func (*Namespace) stmt() {}
func (*Module) stmt()    {}
func (*Signature) stmt() {}
