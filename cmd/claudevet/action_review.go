package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/claudevet/claudevet/check"
	"github.com/claudevet/claudevet/internal/claudecli"
	"github.com/claudevet/claudevet/internal/setting"
)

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

// withThrowawayCache gives a review without `analysis-cache` a folder of its own, since a self-hosted runner keeps the
// container's home from one repository's job to the next. It returns the way to remove that.
func withThrowawayCache(options *check.AnalysisOptions) (remove func(), err error) {
	if options == nil || options.CacheDir != "" {
		return func() {}, nil
	}
	if options.CacheDir, err = os.MkdirTemp("", "claudevet-runs-"); err != nil {
		return nil, fmt.Errorf("cannot make scratch space: %w", err)
	}
	return func() { _ = os.RemoveAll(options.CacheDir) }, nil
}
