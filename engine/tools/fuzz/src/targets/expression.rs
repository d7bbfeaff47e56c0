use planscope_eval::{Assumed, Budget, Flavor, Phase, Scope, evaluate};
use planscope_syntax::hcl::{self, Traversal};
use planscope_syntax::{Diagnostic, FileId, Files, MemoryFiles};
use planscope_value::{AssumptionId, Origin, Type, Value};

pub(super) fn run(text: &str) {
    let (expression, errors) = hcl::parse_expression(text, FileId::NONE);
    if !errors.is_empty() {
        return;
    }
    let files = [("a.txt", "text"), ("b/c.tftpl", "${name}%{ for it in list }${it}%{ endfor }")];
    let files: MemoryFiles = files.into_iter().collect();
    for (flavor, phase) in [(Flavor::OpenTofu, Phase::Plan), (Flavor::Terraform, Phase::Apply)] {
        if let Ok(value) =
            evaluate(&expression, &World { files: &files, flavor, phase, budget: Budget::default() })
        {
            let _ = (value.to_string(), value.to_json(), value.ty().to_string(), value.sensitive_paths());
        }
    }
}

/// A scope in which every `local.NAME` has a value. The words in the name decide what kind of value.
struct World<'a> {
    files: &'a MemoryFiles,
    flavor: Flavor,
    phase: Phase,
    budget: Budget,
}

impl Scope for World<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let name = traversal.steps.first().and_then(|step| step.attribute());
        let name = name.ok_or_else(|| Diagnostic::error("No name", ""))?;
        Ok((value_named(name), 1))
    }

    fn flavor(&self) -> Flavor {
        self.flavor
    }

    fn files(&self) -> &dyn Files {
        self.files
    }

    fn phase(&self) -> Phase {
        self.phase
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn assume(&self, _: Assumed) -> AssumptionId {
        AssumptionId(0)
    }
}

fn value_named(name: &str) -> Value {
    let texts = || [Value::string("a"), Value::string("é")];
    let mut value = Value::placeholder(name, AssumptionId(0));
    let mut ty = Type::Dynamic;
    for word in name.rsplit('_') {
        value = match word {
            "string" => Value::string("text"),
            "number" => Value::number(2_i64),
            "bool" => Value::bool(true),
            "list" => Value::list(Type::String, texts()),
            "set" => Value::set(Type::String, texts()),
            "map" => Value::map(Type::String, ["a", "b"].into_iter().zip(texts())),
            "tuple" => Value::tuple([value, Value::string("a")]),
            "object" => Value::object([("a", value)]),
            "unknown" => Value::unknown(ty, Origin::new("a.b", "id")),
            "null" => Value::null(ty),
            "secret" => value.sensitive(),
            "ephemeral" => value.ephemeral(),
            _ => continue,
        };
        ty = value.ty();
    }
    value
}
