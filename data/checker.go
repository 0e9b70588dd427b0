package data

// CheckerType names a way of checking a rule.
type CheckerType string

// The types of checker.
const (
	CommandForbidden      CheckerType = "command_forbidden"
	CommandRequired       CheckerType = "command_required"
	PathForbidden         CheckerType = "path_forbidden"
	PathRequiredWith      CheckerType = "path_required_with"
	DependencyUnchanged   CheckerType = "dependency_unchanged"
	ContentForbiddenAdded CheckerType = "content_forbidden_added"
	ContentRequiredAdded  CheckerType = "content_required_added"
	CommitMessage         CheckerType = "commit_message"
	NoCommit              CheckerType = "no_commit"
	NoPush                CheckerType = "no_push"
	FileNaming            CheckerType = "file_naming"
	FinalMessage          CheckerType = "final_message"
)

// CheckerTypes lists every type of checker.
func CheckerTypes() []CheckerType {
	return []CheckerType{
		CommandForbidden, CommandRequired, PathForbidden, PathRequiredWith,
		DependencyUnchanged, ContentForbiddenAdded, ContentRequiredAdded, CommitMessage,
		NoCommit, NoPush, FileNaming, FinalMessage,
	}
}
