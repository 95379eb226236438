// Package refs judges the references that are no plain path: imports, patterns, headings, modules and what lies in the home folder.
package refs
