package builder

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *server) tools() []tool {
	return []tool{
		newTool("start_build_computer", s.start,
			`Start a private 1280×800 Linux desktop with no network. A "request" computer is for capturing an installed application; `+
				`a "bundle" computer runs an exported environment on its seed. Returns computer_id and a screenshot.`),
		newTool("add_build_files", onComputer(s, (*machine).addFiles),
			"Give the application its starting files: the next capture's home begins as a copy of a folder on this machine."),
		newTool("start_build_capture", onComputer(s, (*machine).startCapture),
			"Open the application and start watching its files. Returns a screenshot."),
		newTool("act_on_build_computer", onComputer(s, (*machine).act),
			"Look at the screen or give one input, then wait for the screen to rest. Fields by action: "+actionSummary()+
				". Points are pixels of your latest screenshot, so after a region they are pixels of that region."),
		newTool("mark_build_checkpoint", onComputer(s, (*machine).mark),
			`Record the files as they are now; save first. "seed" is where tasks start: the application restarts there, `+
				`and your input from then on is the witness. "end" is the finished task.`),
		newTool("stop_build_capture", onComputer(s, (*machine).stopCapture),
			"Close the application, replay your input once to learn what differs between right runs, and return what changed with drafted checks."),
		newTool("draft_build_task", onComputer(s, (*machine).draft),
			"Draft a task's checks for its prompt from the stopped capture, with notes on where the draft is unsure. Writes nothing.").readOnly(),
		newTool("record_build_consent", onComputer(s, (*machine).consent),
			"Record, in the user's own words, that they accept a licence or allow their sign-in to be seeded. Ask them first."),
		newTool("export_build_environment", onComputer(s, (*machine).export),
			"Write a bundle from the stopped capture. Each task must fail on the seed and pass at its end; a refusal leaves no bundle."),
		newTool("add_build_task", onComputer(s, s.add),
			"Add a task from the stopped capture to a bundle that exists. Capture it on a computer of kind \"bundle\", so that the seed is the same."),
		newTool("check_build_task", onComputer(s, (*machine).check),
			"Grade a bundle computer's files once they have settled. With stage, the grading is a step of a filmed witness, once for each "+
				"fresh computer: seed (a check fails), after_edit (you did the task; all pass), near_miss (you spoiled it; a check fails), "+
				"after_reset (you used the action reset; every result is as at seed)."),
		newTool("close_build_computer", onComputer(s, s.close),
			"End a computer, and delete its capture. Exported bundles stay."),
		newTool("replay_build_witness", s.replay,
			"Replay a task's recorded actions in a fresh computer, as `rea witness` does, and keep the verdict and video in the bundle."),
		newTool("audit_build_task", s.audit,
			"Try made-up wrong and equivalent end states on a task's checks, and list those that are misgraded.").readOnly(),
		newTool("edit_build_task", s.edit,
			"Show or change a task of a bundle in place: give it another prompt or checks, draft it again, remove it, "+
				"or keep an end state as a right or wrong example that its checks must then obey."),
		newTool("vary_build_task", s.vary,
			"Make more tasks of one demonstration, with other values for what its prompt gives and it typed. Each is replayed and audited, "+
				"which takes some seconds. A call that was cut off goes on when it is repeated."),
		newTool("review_build_environment", s.review,
			"Write the HTML page on which a person judges a bundle, and return what needs attention."),
		newTool("publish_build_dataset", s.publish,
			"Write bundles as a Hugging Face dataset folder, with its card. Uploads nothing."),
		newTool("measure_build_task", s.measure,
			"Run a model on a task 3 or 5 times through agent-env, and write difficulty.json. This spends the user's money: ask first."),
	}
}

type tool struct {
	name, description string
	input             *jsonschema.Schema
	onlyReads         bool
	run               func(*call, json.RawMessage) (any, error)
}

func newTool[In any](name string, run func(*call, In) (any, error), description string) tool {
	schema := schemaOf[In]()
	return tool{name: name, description: description, input: schema, run: func(c *call, arguments json.RawMessage) (any, error) {
		in, err := decode[In](schema, arguments)
		if err != nil {
			return nil, err
		}
		return run(c, in)
	}}
}

func (t tool) readOnly() tool {
	t.onlyReads = true
	return t
}

func (t tool) describe() *mcp.Tool {
	return &mcp.Tool{Name: t.name, Description: t.description, InputSchema: t.input, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.onlyReads}}
}
