// Package publicapi lists what other Go programs can use of packages, so that a test can hold a release's list against today's.
package publicapi

import (
	"fmt"
	"go/types"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// List returns a sorted line for each exported name, field and method, with its type.
// A type that moves behind an alias keeps its lines, as it keeps its users.
func List(packages []*types.Package) []string {
	var lines []string
	publicName := map[string]string{}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			name = pkg.Path() + "." + name
			lines = append(lines, describe(name, object)...)
			if target, isType := object.(*types.TypeName); isType && strings.Contains(types.Unalias(target.Type()).String(), "/internal/") {
				publicName[types.Unalias(target.Type()).String()] = name
			}
		}
	}
	for i, line := range lines {
		lines[i] = qualifiedName.ReplaceAllStringFunc(line, func(name string) string {
			if public, ok := publicName[name]; ok {
				return path.Base(public)
			}
			return path.Base(name)
		})
	}
	slices.Sort(lines)
	return lines
}

var qualifiedName = regexp.MustCompile(`\w[\w.-]*(/[\w-]+)+\.\w+`)

// Broken returns the released lines that today's list lacks.
func Broken(released, today []string) []string {
	return slices.DeleteFunc(slices.Clone(released), func(line string) bool { return slices.Contains(today, line) })
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, object.Type(), object.Val().ExactString())}
	case *types.Func:
		return []string{name + " " + signature(object)}
	case *types.TypeName:
		return describeType(name, types.Unalias(object.Type()))
	}
	return []string{name + " var " + object.Type().String()}
}

func describeType(name string, t types.Type) (lines []string) {
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		lines = append(lines, name+" struct")
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				jsonName, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), field.Type(), jsonName)))
			}
		}
	} else {
		lines = append(lines, name+" "+t.Underlying().String())
	}
	for receiver, on := range map[string]types.Type{name: t, "*" + name: types.NewPointer(t)} {
		for selection := range types.NewMethodSet(on).Methods() {
			if method := selection.Obj().(*types.Func); method.Exported() {
				lines = append(lines, receiver+"."+method.Name()+" "+signature(method))
			}
		}
	}
	return lines
}

// signature leaves out the names of parameters, which callers do not depend on.
func signature(f *types.Func) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(0, nil, "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	s := f.Signature()
	return types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic()).String()
}
