package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"rea/internal/fault"
)

func completionVerb() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish; or, for man, the manual page",
		ArgsUsage: "SHELL",
		Description: `Example:
  source <(rea completion bash)`,
		Action: runCompletion,
	}
}

// bashCompletion asks rea for the words that may come next, and falls back on file names.
const bashCompletion = `_rea() {
  local word=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:0:COMP_CWORD}")
  if [[ $word == -* ]]; then
    before=("${before[@]:0:2}" -)
    [[ ${before[1]} == task ]] && before=("${COMP_WORDS[@]:0:3}" -)
  elif ((COMP_CWORD > 1)) && [[ ${before[*]:1} != task ]]; then
    return
  fi
  COMPREPLY=($(compgen -W "$("${before[@]}" ` + completionFlag + ` 2>/dev/null | cut -d: -f1)" -- "$word"))
}
complete -o default -F _rea rea
`

// zshCompletion does the same. It may be sourced, or be found on fpath, in which case its first run must also complete.
const zshCompletion = `#compdef rea
_rea() {
  local -a before=(${words[1,CURRENT-1]})
  if [[ $PREFIX == -* ]]; then
    [[ $before[2] == task ]] && before=($before[1,3] -) || before=($before[1,2] -)
  elif ((CURRENT > 2)) && [[ "$before[2,-1]" != task ]]; then
    _files
    return
  fi
  compadd -- ${(f)"$($before ` + completionFlag + ` 2>/dev/null | cut -d: -f1)"}
}
if [[ $funcstack[1] == _rea ]]; then _rea; else compdef _rea rea; fi
`

func runCompletion(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	var script string
	switch args[0] {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = zshCompletion
	case "fish":
		script, err = c.App.ToFishCompletion()
	case "man":
		script, err = manualPage(c.App)
	default:
		err = fault.Invalid("no completion for the shell %q", args[0]).At("SHELL").WithHint("use bash, zsh or fish")
	}
	fmt.Print(script)
	return err
}

func manualPage(app *cli.App) (string, error) {
	page := *app
	page.UsageText = "rea COMMAND [FLAG]... [ARGUMENT]..."
	page.Description = "rea turns one demonstration in a Linux desktop application into an environment for computer-use agents: " +
		"a starting state, a task and a tested grader. **rea demo** shows the whole path, and **rea COMMAND --help** has examples. " +
		"The whole manual is in /usr/share/doc/rea."
	return page.ToManWithSection(1)
}
