package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"rea/internal/fault"
)

func completionVerb() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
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
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
	case "fish":
		script, err = c.App.ToFishCompletion()
	default:
		err = fault.Invalid("no completion for the shell %q", args[0]).At("SHELL").WithHint("use bash, zsh or fish")
	}
	fmt.Print(script)
	return err
}
