package syntax

// Children calls visit for each statement and expression directly inside n, in source order.
// Types and patterns are not visited.
func Children(n Node, visit func(Node)) {
	exprs := func(list ...Expr) {
		for _, x := range list {
			if x != nil {
				visit(x)
			}
		}
	}
	args := func(list []Arg) { each(list, func(a Arg) { visit(a.Value) }) }
	fields := func(list []FieldInit) { each(list, func(f FieldInit) { visit(f.Value) }) }
	switch n := n.(type) {
	case *Let:
		exprs(n.Value)
	case *Assign:
		visit(n.Value)
	case *ExprStmt:
		visit(n.X)
	case *Func:
		exprs(n.Body)
	case *TypeDecl:
		each(n.Variants, func(v Variant) { each(v.Fields, func(f FieldDecl) { exprs(f.Constraint) }) })
	case *Namespace:
		each(n.Body, func(s Stmt) { visit(s) })
	case *Module:
		each(n.Items, func(item Item) { visit(item.Decl) })
	case *Interp:
		exprs(n.Parts...)
	case *ListLit:
		exprs(n.Elems...)
	case *MapLit:
		each(n.Entries, func(e MapEntry) { exprs(e.Key, e.Value) })
	case *RecordLit:
		fields(n.Fields)
	case *Construct:
		fields(n.Fields)
	case *Unary:
		visit(n.X)
	case *Binary:
		exprs(n.X, n.Y)
	case *OrElse:
		exprs(n.X, n.Fallback)
	case *If:
		exprs(n.Cond, n.Then, n.Else)
	case *Call:
		visit(n.Func)
		args(n.Args)
	case *MethodCall:
		visit(n.Recv)
		args(n.Args)
	case *Field:
		visit(n.X)
	case *Index:
		exprs(n.X, n.Index)
	case *Lambda:
		exprs(n.Body)
	case *Match:
		visit(n.X)
		each(n.Arms, func(a Arm) { visit(a.Body) })
	case *Block:
		each(n.Stmts, func(s Stmt) { visit(s) })
		exprs(n.Value)
	case *Perform:
		args(n.Args)
	case *Handler:
		each(n.Arms, func(a HandlerArm) { visit(a.Body) })
		if n.Return != nil {
			visit(n.Return.Body)
		}
		exprs(n.Finally)
	case *Handle:
		exprs(n.Handler, n.Body)
	case *Resume:
		exprs(n.Value)
	case *Mask:
		visit(n.Body)
	case *Spawn:
		visit(n.X)
	case *Await:
		visit(n.X)
	case *Yield:
		exprs(n.X)
	case *Send:
		exprs(n.Chan, n.Value)
	case *Recv:
		visit(n.Chan)
	case *Select:
		each(n.Arms, func(a SelectArm) { exprs(a.Op, a.Timeout, a.Body) })
	}
}

// Inspect calls visit for n and, if that returns true, inspects its Children.
func Inspect(n Node, visit func(Node) bool) {
	var walk func(Node)
	walk = func(n Node) {
		if visit(n) {
			Children(n, walk)
		}
	}
	walk(n)
}

func each[T any](list []T, do func(T)) {
	for _, item := range list {
		do(item)
	}
}
