package annotate

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/claudevet/claudevet/internal/display"
)

// This file is the whole protocol of the Actions runner: inputs, workflow commands, outputs and the job summary.

const (
	// mostAnnotations is how many of each level the runner shows for a step.
	mostAnnotations = 10
	// longestAnnotation is in characters; the runner cuts at 4,096 UTF-16 units, of which a character takes up to two.
	longestAnnotation = 2000
	largestSummary    = 1 << 20
)

type level string

const (
	levelError   level = "error"
	levelWarning level = "warning"
	levelNotice  level = "notice"
)

// annotation is a message on the run's page and, if it has a file, in the diff.
type annotation struct {
	level                level
	title, file, message string
	line                 int
}

// Runner speaks to the Actions runner that started this process.
type Runner struct {
	getenv  func(string) string
	log     io.Writer
	secrets []string
	shown   map[level]int
}

// NewRunner reads the step's environment and writes to its log. The log must be one stream, or lines could be reordered.
func NewRunner(getenv func(string) string, log io.Writer) *Runner {
	return &Runner{getenv: getenv, log: log, shown: map[level]int{}}
}

// InputVariable returns the name of the variable that holds an input.
func InputVariable(name string) string { return "INPUT_" + strings.ToUpper(name) }

// Input returns an input without the white space around it.
func (r *Runner) Input(name string) string { return strings.TrimSpace(r.getenv(InputVariable(name))) }

// Secret returns an input, and keeps its value out of the log and the summary from then on.
// The runner's own add-mask command would have to print it.
func (r *Runner) Secret(name string) string {
	// Hiding a stand-in such as "x" would only garble the log.
	const shortest = 8
	value := r.Input(name)
	if len(value) >= shortest {
		r.secrets = append(r.secrets, value)
	}
	return value
}

func (r *Runner) hide(text string) string {
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// Print logs text in which the runner obeys no command, neither "::" at the start of a line nor "##[" anywhere in it.
func (r *Runner) Print(text string) {
	token := rand.Text()
	_, _ = fmt.Fprintf(r.log, "::stop-commands::%s\n%s\n::%s::\n", token, strings.TrimRight(r.hide(text), "\n"), token)
}

// Error reports why the step could not run.
func (r *Runner) Error(err error) { r.say(levelError, err.Error()) }

func (r *Runner) say(level level, message string) {
	r.annotate(annotation{level: level, title: "claudevet", message: message})
}

func (r *Runner) annotate(a annotation) {
	properties := "title=" + escapeProperty(a.title)
	if a.file != "" {
		properties += ",file=" + escapeProperty(a.file)
	}
	if a.line > 0 {
		properties += fmt.Sprint(",line=", a.line)
	}
	r.shown[a.level]++
	message := display.Clip(display.Visible(r.hide(a.message)), longestAnnotation)
	_, _ = fmt.Fprintf(r.log, "::%s %s::%s\n", a.level, properties, escapeMessage(message))
}

func escapeMessage(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeMessage(text))
}

// SetOutput sets one of the step's outputs.
func (r *Runner) SetOutput(name, value string) error {
	if !strings.ContainsAny(value, "\r\n") {
		return r.appendTo("GITHUB_OUTPUT", name+"="+value+"\n")
	}
	delimiter := rand.Text()
	return r.appendTo("GITHUB_OUTPUT", name+"<<"+delimiter+"\n"+value+"\n"+delimiter+"\n")
}

func (r *Runner) addSummary(markdown string) error {
	return r.appendTo("GITHUB_STEP_SUMMARY", r.hide(markdown))
}

func (r *Runner) appendTo(variable, text string) error {
	name := r.getenv(variable)
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", variable, err)
	}
	return nil
}
