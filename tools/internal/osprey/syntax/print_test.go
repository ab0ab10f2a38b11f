package syntax

import (
	"fmt"
	"reflect"
	"strings"
)

// show spells a tree briefly: a node as (Kind field…), without its position and its empty fields.
func show(tree any) string { return showValue(reflect.ValueOf(tree)) }

func showValue(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case *Ident:
		return node.Name
	case *NamePat:
		return node.Name
	case *IntLit:
		return fmt.Sprint(node.Value)
	case *StringLit:
		return fmt.Sprintf("%q", node.Value)
	case *ExprStmt:
		return show(node.X)
	case *NamedType:
		if node.Args == nil {
			return node.Name
		}
	case Arg:
		if node.Name == "" {
			return show(node.Value)
		}
	case Param:
		if node.Type == nil {
			return node.Name
		}
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return showValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, showValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for i := range v.NumField() {
			name, field := v.Type().Field(i).Name, v.Field(i)
			switch {
			case name == "At", strings.HasPrefix(name, "Spine"), field.IsZero(), field.Kind() == reflect.Slice && field.Len() == 0:
			case field.Kind() == reflect.Bool:
				parts = append(parts, name)
			default:
				parts = append(parts, showValue(field))
			}
		}
		return "(" + strings.TrimSpace(v.Type().Name()+" "+strings.Join(parts, " ")) + ")"
	}
	return fmt.Sprint(v.Interface())
}
