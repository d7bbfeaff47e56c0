//! The examples and notes that follow the flags in `--help`.

pub(crate) const MAIN: &str = "\
Examples:
  planscope plan                            What a first apply of this folder would create
  planscope plan --before=git:origin/main   What changes since a commit
  planscope why aws_instance.web --before=../main
  planscope show plan.json                  A plan that the real tool made
  planscope changeset new.yaml --before=old.yaml
  planscope graph --type=apply --format=svg > order.svg

Flags also take one dash, as in -var x=1 and -target=ADDRESS. In the place of a file, - is standard input.

Environment:
  TF_VAR_name         A variable's value
  TF_WORKSPACE        The default of --workspace
  TF_CLI_ARGS         Flags for planning, as is TF_CLI_ARGS_plan
  TF_DATA_DIR         Where init keeps its files, in the place of .terraform
  PLANSCOPE_BASE_URL  The default of --base
  NO_COLOR            Turns colours off

Exit codes:
  0  Success, warnings included
  1  An error in the input or the command line
  2  There are changes (only with --detailed-exitcode)";

pub(crate) const PLAN: &str = "\
Examples:
  planscope plan                              What a first apply of this folder would create
  planscope plan --before=../main             What changes between two versions
  planscope plan --before=git:origin/main     What changes since a commit
  tofu state pull | planscope plan --state=-  What changes against the real state
  planscope plan --format=markdown            A comment for a pull request
  planscope plan - < snippet.tf               One file, by itself";

pub(crate) const SHOW: &str = "\
Examples:
  planscope show plan.json                 The output of `tofu show -json PLANFILE`
  tofu show -json tfplan | planscope show
  planscope show ci.log                    The text or the -json log of a plan, wherever it lies in a log
  planscope show terraform.tfstate         What exists";

pub(crate) const CHANGE_SET: &str = "\
Examples:
  planscope changeset stack.yaml                     What a new stack would have
  planscope changeset new.yaml --before=old.yaml     What an update would change
  planscope changeset stack.yaml --before=git:HEAD --parameters=prod.json";

pub(crate) const GRAPH: &str = "\
Examples:
  planscope graph | dot -Tsvg > graph.svg                  Which declarations depend on which
  planscope graph --type=apply --format=svg > order.svg    The order of an apply, as the page draws it
  planscope graph plan.json --type=apply --source=.        The same for a plan that the real tool made";

pub(crate) const WHY: &str = "\
Examples:
  planscope why aws_instance.web --before=../main  Why it changes, back to the edit
  planscope why aws_instance.web.subnet_id         Why that is known only after apply
  planscope why aws_instance.web aws_vpc.main      Why one waits for the other
  planscope why aws_instance.web ./infra           The same for another folder";

pub(crate) const EVAL: &str = "\
Examples:
  planscope eval 'local.tags'
  planscope eval 'var.cidr' --module=module.network";

pub(crate) const LINK: &str = "\
Examples:
  planscope link --before=../main --base=https://example.com/planscope/
  planscope link --workspace-file > workspace.planscope.json    For what is too large for a link";

pub(crate) const MEASURE: &str = "\
It works on Linux. Later plans use what it learns.

Examples:
  tofu init -backend=false && planscope measure
  planscope measure envs/prod";

pub(crate) const COMPLETIONS: &str = "\
Examples:
  source <(planscope completions bash)    In ~/.bashrc
  source <(planscope completions zsh)     In ~/.zshrc, after compinit
  planscope completions fish | source     In ~/.config/fish/config.fish";
