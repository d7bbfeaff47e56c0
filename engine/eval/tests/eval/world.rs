use std::cell::RefCell;

use planscope_eval::{Assumed, Budget, Flavor, Phase, Scope, evaluate};
use planscope_syntax::hcl::{Traversal, parse_expression};
use planscope_syntax::{Diagnostic, FileId, Files, MemoryFiles};
use planscope_value::{AssumptionId, Origin, Type, Value};

/// A scope with a few files, and under `local` one value of each special kind.
pub(crate) struct World {
    pub(crate) flavor: Flavor,
    pub(crate) phase: Phase,
    pub(crate) assumed: RefCell<Vec<Assumed>>,
    files: MemoryFiles,
    big: Value,
    pub(crate) budget: Budget,
}

impl World {
    pub(crate) fn new() -> Self {
        let files = [
            ("files/hello.txt", "Hello, world\n"),
            ("files/greeting.tftpl", "Hello, ${name}!\n"),
            ("files/nested/deep.txt", ""),
            ("loop.tftpl", "${templatefile(\"loop.tftpl\", {})}"),
        ];
        let big = Value::tuple((0..100).map(|id| Value::object([("id", Value::from(id))])));
        let (flavor, phase) = (Flavor::OpenTofu, Phase::Plan);
        let (assumed, budget) = Default::default();
        Self { flavor, phase, assumed, files: files.into_iter().collect(), big, budget }
    }

    pub(crate) fn evaluate(&self, source: &str) -> Result<Value, Diagnostic> {
        let (expr, errors) = parse_expression(source, FileId::NONE);
        errors.into_iter().next().map_or_else(|| evaluate(&expr, self), Err)
    }

    fn local(&self, name: &str) -> Option<Value> {
        let unknown = |ty| Value::unknown(ty, Origin::new("a.new", "id")).refine_not_null();
        Some(match name {
            "unknown" => unknown(Type::Dynamic),
            "unknown_string" => unknown(Type::String),
            "unknown_number" => Value::unknown(Type::Number, Origin::new("a.other", "size")),
            "unknown_bool" => unknown(Type::Bool),
            "unknown_list" => unknown(Type::list(Type::String)),
            "unknown_set" => Value::unknown(Type::set(Type::Dynamic), Origin::new("a.new", "id")),
            "unknown_map" => unknown(Type::map(Type::String)),
            "secret" => Value::from("hunter2").sensitive(),
            "ephemeral" => Value::from("token").ephemeral(),
            "assumed" => Value::from("x").assuming(AssumptionId(3)),
            "made_up" => Value::placeholder("data.a.b", AssumptionId(7)),
            "open" => Value::open_object(
                [("name", "web".into())],
                Value::unknown(Type::Dynamic, Origin::new("a.open", "")),
            ),
            "big" => self.big.clone(),
            _ => return None,
        })
    }
}

impl Scope for World {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let first = traversal.steps.first().filter(|_| traversal.root.text == "local");
        let value = first.and_then(|step| self.local(step.attribute()?));
        value.map(|value| (value, 1)).ok_or_else(|| Diagnostic::error("Undeclared", "").at(traversal.span()))
    }

    fn flavor(&self) -> Flavor {
        self.flavor
    }

    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn phase(&self) -> Phase {
        self.phase
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn assume(&self, assumed: Assumed) -> AssumptionId {
        self.assumed.borrow_mut().push(assumed);
        AssumptionId(100)
    }
}

/// The value as it prints, or the summary of the error.
pub(crate) fn show(source: &str) -> String {
    World::new().evaluate(source).map_or_else(|error| error.summary.into(), |value| value.to_string())
}

#[track_caller]
pub(crate) fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(show(source), *expected, "{source}");
    }
}
