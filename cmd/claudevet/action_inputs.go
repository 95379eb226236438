package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/claudevet/claudevet/annotate"
	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/check/finding"
	"github.com/claudevet/claudevet/internal/claudecli"
	"github.com/claudevet/claudevet/internal/setting"
	"github.com/claudevet/claudevet/report"
)

// reportInputs are the inputs that name a file to write.
var reportInputs = map[string]func(io.Writer, *check.Result) error{
	"sarif-file": report.SARIF, "json-file": report.JSON, "html-file": report.HTML, "badge-file": report.Badge,
}

// noCredential is the default of Claude's credentials. It tells a workflow that wants no review from one whose secret is
// misspelt or withheld, as it is from Dependabot, which arrives empty.
const noCredential = "none"

// actionInputs are the step's inputs. Paths are as given: absolute, or relative to the workspace.
type actionInputs struct {
	check  check.Options
	github annotate.Options
	// reports has the files to write, by input.
	reports  map[string]string
	fromJSON string
	repair   bool

	analysis check.AnalysisOptions
	// provider is the switch of the cloud that an input chose, or "".
	provider string
	// analysisOff is set by `analyze: off`, and analysisAsked by any other input that only a review reads.
	analysisOff, analysisAsked bool
}

// readInputs reports every wrong input at once, and returns the others all the same.
func readInputs(runner *annotate.Runner) (*actionInputs, error) {
	in := &actionInputs{reports: map[string]string{}, github: annotate.Options{Comment: annotate.CommentAlways}}
	var errs []error
	secret := func(name string) (value string, given bool) {
		if value = runner.Secret(name); strings.ContainsFunc(value, unicode.IsSpace) {
			value, errs = "", append(errs, fmt.Errorf("%s: the secret has white space inside; save it again on one line", name))
		}
		_, given = os.LookupEnv(annotate.InputVariable(name))
		// No child process is to inherit it.
		errs = append(errs, os.Unsetenv(annotate.InputVariable(name)))
		return value, given
	}
	in.github.Token, _ = secret("github-token")
	for name, store := range map[string]*string{"anthropic-api-key": &in.analysis.APIKey, "claude-code-oauth-token": &in.analysis.OAuthToken} {
		if value, given := secret(name); value != noCredential {
			*store, in.analysisAsked = value, in.analysisAsked || given
		}
	}
	for name, read := range in.readers() {
		if text := runner.Input(name); text != "" {
			errs = append(errs, named(name, read(text)))
		}
	}
	if in.repair && in.fromJSON != "" {
		errs = append(errs, errors.New("repair: it cannot go with from-json"))
	}
	a := in.analysis
	in.analysisAsked = in.analysisAsked || a.Model != "" || a.Budget > 0 || a.Timeout > 0 || a.CacheDir != "" || a.Gate != nil && *a.Gate
	in.github.Instance = strings.Join([]string{filepath.Clean(in.check.Dir), in.check.Config, in.fromJSON}, "\x00")
	if in.check.Policy != "" {
		in.github.Instance += "\x00" + in.check.Policy
	}
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return in, errors.Join(errs...)
}

// readers has the inputs that are no secret. An empty one is not read.
func (in *actionInputs) readers() map[string]parsedFlag {
	readers := map[string]parsedFlag{
		"path":           parsed(&in.check.Dir, readPath),
		"config":         parsed(&in.check.Config, readPath),
		"policy":         parsed(&in.check.Policy, readPath),
		"min-score":      optional(&in.check.MinScore, setting.Score),
		"ratchet":        optional(&in.check.Ratchet, setting.Bool),
		"max-drop":       optional(&in.check.MaxDrop, setting.Count),
		"fail-on":        parsed(&in.check.FailOn, finding.ParseSeverity),
		"comment":        parsed(&in.github.Comment, readCommentMode),
		"suggest":        parsed(&in.github.Suggest, setting.Bool),
		"repair":         parsed(&in.repair, setting.Bool),
		"from-json":      parsed(&in.fromJSON, readPath),
		"analyze":        in.readAnalyze,
		"model":          func(name string) error { in.analysis.Model = name; return nil },
		"budget":         parsed(&in.analysis.Budget, setting.USD),
		"timeout":        parsed(&in.analysis.Timeout, setting.Duration),
		"gate-analysis":  optional(&in.analysis.Gate, setting.Bool),
		"analysis-cache": parsed(&in.analysis.CacheDir, readPath),
	}
	for name := range reportInputs {
		readers[name] = func(text string) (err error) {
			in.reports[name], err = readPath(text)
			return err
		}
	}
	for name := range providerInputs {
		readers[name] = in.readProvider(name)
	}
	return readers
}

// named says which input an error is about, if there is one.
func named(input string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", input, err)
}

func readPath(text string) (string, error) {
	return filepath.Clean(strings.ReplaceAll(text, `\`, "/")), nil
}

func readCommentMode(text string) (annotate.CommentMode, error) {
	mode := annotate.CommentMode(strings.ToLower(text))
	switch on, err := setting.Bool(text); {
	case err == nil && on:
		return annotate.CommentAlways, nil
	case err == nil:
		return annotate.CommentNever, nil
	case slices.Contains([]annotate.CommentMode{annotate.CommentAlways, annotate.CommentAuto, annotate.CommentNever}, mode):
		return mode, nil
	}
	return "", fmt.Errorf("%q is not always, auto or never", text)
}

func (in *actionInputs) readAnalyze(text string) error {
	on, err := setting.Bool(text)
	switch word := strings.ToLower(text); {
	case err == nil:
		in.analysisOff = !on
	case word == "never" || word == "none":
		in.analysisOff = true
	case word == "all":
		in.analysis.All = true
	case word != "changed":
		in.analysis.Only = splitList(text)
	}
	in.analysisAsked = true
	return nil
}

// splitList parts at line ends, and at commas outside a glob's braces.
func splitList(text string) (items []string) {
	start, depth := 0, 0
	for at, r := range text + "\n" {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == '\n' || r == ',' && depth <= 0:
			if item := strings.TrimSpace(text[start:at]); item != "" {
				items = append(items, item)
			}
			start, depth = at+1, 0
		}
	}
	return items
}

// providerInputs are the inputs that choose a cloud, with the variable by which Claude Code is told.
var providerInputs = map[string]string{
	"use-bedrock": "CLAUDE_CODE_USE_BEDROCK", "use-vertex": "CLAUDE_CODE_USE_VERTEX", "use-foundry": "CLAUDE_CODE_USE_FOUNDRY",
}

// readProvider returns the reader of one of providerInputs.
func (in *actionInputs) readProvider(input string) parsedFlag {
	return func(text string) error {
		on, err := setting.Bool(text)
		switch {
		case err != nil || !on:
			return err
		case in.provider != "":
			return errors.New("only one of use-bedrock, use-vertex and use-foundry can be true")
		}
		in.provider, in.analysisAsked = providerInputs[input], true
		return nil
	}
}

// exportProvider turns the provider that an input chose on, and those of the other inputs off.
func (in *actionInputs) exportProvider() error {
	if in.provider == "" {
		return nil
	}
	var errs []error
	for _, variable := range providerInputs {
		errs = append(errs, os.Unsetenv(variable))
	}
	return errors.Join(append(errs, os.Setenv(in.provider, "1"))...)
}

// analysisOptions is nil when no review is wanted. A fork's pull request always hears of the skip.
//
// Variables alone start no review, since a job may have set them for another step.
func (in *actionInputs) analysisOptions(env claudecli.Environment, fromFork bool) *check.AnalysisOptions {
	options := in.analysis
	hasKey := options.APIKey != "" || options.OAuthToken != ""
	hasGateway := env["ANTHROPIC_BASE_URL"] != "" && env["ANTHROPIC_AUTH_TOKEN"] != ""
	// A runner can have a cloud identity of its own, which a stranger's pull request is not to spend.
	hasCloud := env.HasProvider() && (!fromFork || env.HasCloudCredential())
	switch {
	case in.analysisOff:
		return nil
	case hasKey || in.analysisAsked && (hasGateway || hasCloud):
		options.Install, options.EmptyHome = true, true
	case fromFork:
		options.Skip = "a pull request from a fork gets no API key"
	case !in.analysisAsked:
		return nil
	case env["ANTHROPIC_AUTH_TOKEN"] != "":
		options.Skip = "`ANTHROPIC_AUTH_TOKEN` is set without the gateway's `ANTHROPIC_BASE_URL`"
	default:
		options.Skip = "`anthropic-api-key` and `claude-code-oauth-token` hold no secret in this run"
	}
	return &options
}
