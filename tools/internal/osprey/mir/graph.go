package mir

// callGraph has a node for each function and one for each group.
type callGraph struct {
	funcs  map[*Func]int
	groups map[Group]int
	edges  [][]int
}

func (m *Module) callGraph() *callGraph {
	g := &callGraph{funcs: map[*Func]int{}, groups: map[Group]int{}, edges: make([][]int, len(m.Funcs))}
	for i, f := range m.Funcs {
		g.funcs[f] = i
	}
	for i, f := range m.Funcs {
		for _, group := range f.Groups {
			node := g.group(group)
			g.edges[node] = append(g.edges[node], i)
		}
		for _, b := range newFlow(f).order {
			for j := range b.Insts {
				targets := g.targets(&b.Insts[j])
				g.edges[i] = append(g.edges[i], targets...)
			}
		}
	}
	return g
}

func (g *callGraph) group(group Group) int {
	node, ok := g.groups[group]
	if !ok {
		node = len(g.edges)
		g.groups[group] = node
		g.edges = append(g.edges, nil)
	}
	return node
}

// targets lists the nodes that an instruction may call.
func (g *callGraph) targets(inst *Inst) []int {
	if inst.Op == Call {
		return []int{g.funcs[inst.Func]}
	}
	var nodes []int
	for _, group := range inst.Via {
		nodes = append(nodes, g.group(group))
	}
	return nodes
}

// components numbers the strongly connected components of a graph, by Tarjan's algorithm.
func components(edges [][]int) []int {
	component, low := make([]int, len(edges)), make([]int, len(edges))
	var stack []int
	visited := 0
	var visit func(v int)
	visit = func(v int) {
		visited++
		own := visited
		low[v] = own
		stack = append(stack, v)
		for _, w := range edges[v] {
			if low[w] == 0 {
				visit(w)
			}
			if component[w] == 0 {
				low[v] = min(low[v], low[w])
			}
		}
		for low[v] == own && component[v] == 0 {
			component[stack[len(stack)-1]] = own
			stack = stack[:len(stack)-1]
		}
	}
	for v := range edges {
		if low[v] == 0 {
			visit(v)
		}
	}
	return component
}

// reaching marks every node from which one of the given groups can be reached.
func (g *callGraph) reaching(groups map[Group]bool) []bool {
	callers := make([][]int, len(g.edges))
	for v, targets := range g.edges {
		for _, w := range targets {
			callers[w] = append(callers[w], v)
		}
	}
	var work []int
	for group, node := range g.groups {
		if groups[group] {
			work = append(work, node)
		}
	}
	marked := make([]bool, len(g.edges))
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !marked[v] {
			marked[v] = true
			work = append(work, callers[v]...)
		}
	}
	return marked
}
