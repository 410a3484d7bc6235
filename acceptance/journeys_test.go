package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

// TestJourneys runs each script in the folder journeys, whose README explains their commands.
func TestJourneys(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob(filepath.Join("journeys", "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runJourney(t, journeyShop(t, name), script)
		})
	}
}

// journeyShop is set up as a newcomer's is: it has an address and a prefix, and the defaults otherwise.
func journeyShop(t *testing.T, name string) *shop {
	var s *shop
	if strings.HasPrefix(name, "no_cluster") {
		s = offlineShop(t)
	} else {
		s = newShop(t)
		ownIndex := "own-" + s.Prefix
		s.env["OWN_INDEX"] = ownIndex
		t.Cleanup(func() { require.NoError(t, s.DeleteIndex(context.Background(), ownIndex)) })
	}
	delete(s.env, "RECS_REJECTS_DIR")
	// A script may bring a recs.yaml. If it does not, this one is found before the machine's.
	delete(s.env, "RECS_CONFIG")
	s.file(".config/recs/recs.yaml", "")
	return s
}

func runJourney(t *testing.T, s *shop, script string) {
	testscript.Run(t, testscript.Params{
		Files:              []string{script},
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, s.environment()...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"recs":     scriptCommand(scriptRecs),
			"exits":    scriptCommand(scriptExits),
			"remember": scriptCommand(scriptRemember),
			"edit":     scriptCommand(scriptEdit),
			"request":  scriptCommand(s.scriptRequest),
		},
	})
}

// scriptCommand makes a command that cannot be negated, and that fails its script by returning an error.
func scriptCommand(run func(*testscript.TestScript, []string) error) func(*testscript.TestScript, bool, []string) {
	return func(script *testscript.TestScript, negated bool, arguments []string) {
		if negated {
			script.Fatalf("this command takes no !; for one that must fail, write: exits CODE recs ...")
		}
		script.Check(run(script, arguments))
	}
}

func scriptRecs(script *testscript.TestScript, arguments []string) error {
	return script.Exec("recs", arguments...)
}

func scriptExits(script *testscript.TestScript, arguments []string) error {
	if len(arguments) < 2 {
		return errors.New("usage: exits CODE PROGRAM [ARGUMENT...]")
	}
	want, err := strconv.Atoi(arguments[0])
	if err != nil {
		return err
	}
	err = script.Exec(arguments[1], arguments[2:]...)
	if err == nil {
		return fmt.Errorf("it succeeded, and should have exited with %d", want)
	}
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	if !hasExited || exit.ExitCode() != want {
		return fmt.Errorf("it should have exited with %d: %w", want, err)
	}
	return nil
}

func scriptRemember(script *testscript.TestScript, arguments []string) error {
	if len(arguments) != 3 {
		return errors.New("usage: remember VARIABLE stdout|stderr PATTERN")
	}
	variable, stream, pattern := arguments[0], arguments[1], arguments[2]
	expression, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return err
	}
	groups := expression.FindStringSubmatch(script.ReadFile(stream))
	if len(groups) != 2 {
		return fmt.Errorf("%s has no match for %#q with one group", stream, pattern)
	}
	script.Setenv(variable, groups[1])
	return nil
}

func scriptEdit(script *testscript.TestScript, arguments []string) error {
	if len(arguments) != 3 {
		return errors.New("usage: edit FILE OLD NEW")
	}
	file, old, replacement := arguments[0], arguments[1], arguments[2]
	content := script.ReadFile(file)
	if count := strings.Count(content, old); count != 1 {
		return fmt.Errorf("%s holds %q %d times, and not once", file, old, count)
	}
	return os.WriteFile(script.MkAbs(file), []byte(strings.Replace(content, old, replacement, 1)), 0o600)
}

func (s *shop) scriptRequest(script *testscript.TestScript, arguments []string) error {
	if len(arguments) != 2 && len(arguments) != 3 {
		return errors.New("usage: request METHOD PATH [BODY]")
	}
	method, path := arguments[0], arguments[1]
	var body string
	if len(arguments) == 3 {
		body = arguments[2]
	}
	reply, err := s.try(method, path, body)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(script.Stdout(), reply.Raw)
	return err
}
