package versions

import (
	"strconv"
	"strings"

	"github.com/claudevet/claudevet/check/internal/vocab"
)

// product is a toolchain or framework whose version a manifest gives.
type product struct {
	// source is the npm package, or else the toolchain's name.
	source string
	// parts is how many numbers make a release: 2 for Go 1.24, 1 for React 19.
	parts       int
	isToolchain bool
}

func productNamed(name string) (product, bool) {
	switch name {
	case "Go", "Golang":
		return product{"go", 2, true}, true
	case "Python":
		return product{"python", 2, true}, true
	case "Node", "Node.js", "NodeJS":
		return product{"node", 1, true}, true
	case "Ruby":
		return product{"ruby", 2, true}, true
	case "React", "Vue", "Svelte", "Vite", "Vitest", "Jest", "Astro", "Nuxt", "Express", "Electron", "TypeScript", "Prisma", "Zod", "ESLint", "Expo", "Storybook", "Fastify":
		return product{source: strings.ToLower(name), parts: 1}, true
	case "Next.js", "NextJS":
		return product{source: "next", parts: 1}, true
	case "Angular":
		return product{source: "@angular/core", parts: 1}, true
	case "Tailwind", "TailwindCSS":
		return product{source: "tailwindcss", parts: 1}, true
	case "Rails":
		return product{source: "rails", parts: 1}, true
	}
	return product{}, false
}

// release is a version's first two numbers; a missing second is -1.
type release [2]int

func parseRelease(text string, parts int) (r release, length int) {
	r = release{-1, -1}
	for i := range r {
		digits := len(text[length:]) - len(strings.TrimLeft(text[length:], "0123456789"))
		if digits == 0 || digits > 3 {
			return release{-1, -1}, 0
		}
		if i < parts {
			r[i], _ = strconv.Atoi(text[length : length+digits])
		}
		if length += digits; i == 1 || length+1 >= len(text) || text[length] != '.' || !vocab.IsDigit(text[length+1]) {
			break
		}
		length++
	}
	return r, length
}
