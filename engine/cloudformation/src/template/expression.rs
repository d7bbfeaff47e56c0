//! The expressions of a template, and the signatures of the intrinsic functions.

use ecow::EcoString;
use planscope_plan::StackEdge;
use planscope_syntax::Span;
use planscope_syntax::json::Text;
use planscope_value::Value;

pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

pub(crate) enum ExprKind {
    /// A string, a number or a boolean.
    Scalar(Value),
    /// A fixed value for something that is not evaluated, because it has an error or a macro would replace it.
    Opaque(Value),
    List(Vec<Expr>),
    Object(Vec<(EcoString, Expr)>),
    Reference(Reference),
    Condition(Text),
    If(Text, Box<[Expr; 2]>),
    Sub {
        parts: Vec<SubSegment>,
        variables: Vec<Expr>,
    },
    Call(Function, Vec<Expr>),
}

/// A `Ref` or an `Fn::GetAtt`, or its `${Name}` form inside `Fn::Sub`.
pub(crate) struct Reference {
    pub(crate) name: EcoString,
    pub(crate) attribute: Option<Box<Expr>>,
    pub(crate) edge: StackEdge,
}

/// A piece of the string of an `Fn::Sub`.
pub(crate) enum SubSegment {
    /// An index into the `variables` of the `Fn::Sub`.
    Variable(usize),
    Expr(Expr),
}

/// An intrinsic function that evaluates all of its arguments, unlike `Fn::If`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    And,
    Or,
    Not,
    Equals,
    Base64,
    Cidr,
    FindInMap,
    GetAZs,
    GetStackOutput,
    ImportValue,
    Join,
    Select,
    Split,
    Length,
    ToJsonString,
    Contains,
    EachMemberEquals,
    EachMemberIn,
    /// `Fn::RefAll`, `Fn::ValueOf` or `Fn::ValueOfAll`, with which a rule asks about the account.
    AccountQuery,
}

pub(crate) struct Signature {
    pub(crate) name: &'static str,
    pub(crate) function: Function,
    /// The minimum and maximum number of arguments. `None` if it takes one argument with no list around it.
    pub(crate) arguments: Option<(usize, usize)>,
    pub(crate) takes: &'static str,
}

const fn listed(
    name: &'static str,
    function: Function,
    min: usize,
    max: usize,
    takes: &'static str,
) -> Signature {
    Signature { name, function, arguments: Some((min, max)), takes }
}

const fn single(name: &'static str, function: Function, takes: &'static str) -> Signature {
    Signature { name, function, arguments: None, takes }
}

pub(crate) const SIGNATURES: &[Signature] = &[
    listed("Fn::And", Function::And, 2, 10, "a list of 2 to 10 conditions"),
    listed("Fn::Or", Function::Or, 2, 10, "a list of 2 to 10 conditions"),
    listed("Fn::Not", Function::Not, 1, 1, "a list of one condition"),
    listed("Fn::Equals", Function::Equals, 2, 2, "a list of two values"),
    single("Fn::Base64", Function::Base64, "a string"),
    listed(
        "Fn::Cidr",
        Function::Cidr,
        2,
        3,
        "a list of a CIDR block, a count from 1 to 256 and a number of host bits",
    ),
    listed("Fn::FindInMap", Function::FindInMap, 3, 4, "a list of a mapping's name and two keys"),
    single("Fn::GetAZs", Function::GetAZs, "the name of a region, or an empty string"),
    single("Fn::GetStackOutput", Function::GetStackOutput, "an object with StackName and OutputName"),
    single("Fn::ImportValue", Function::ImportValue, "the name of an export"),
    listed("Fn::Join", Function::Join, 2, 2, "a list of a delimiter and a list of strings"),
    listed("Fn::Select", Function::Select, 2, 2, "a list of a whole number and a list"),
    listed("Fn::Split", Function::Split, 2, 2, "a list of a delimiter and a string"),
    single("Fn::Length", Function::Length, "a list"),
    single("Fn::ToJsonString", Function::ToJsonString, "an object or a list"),
    listed("Fn::Contains", Function::Contains, 2, 2, "a list of a list and a string"),
    listed("Fn::EachMemberEquals", Function::EachMemberEquals, 2, 2, "a list of a list and a string"),
    listed("Fn::EachMemberIn", Function::EachMemberIn, 2, 2, "a list of two lists"),
    single("Fn::RefAll", Function::AccountQuery, "a parameter type"),
    single("Fn::ValueOf", Function::AccountQuery, "a parameter and an attribute"),
    single("Fn::ValueOfAll", Function::AccountQuery, "a parameter type and an attribute"),
];

impl Function {
    /// The function's name, and a sentence that says which arguments it takes.
    pub(crate) fn usage(self) -> (&'static str, String) {
        let signature = SIGNATURES.iter().find(|signature| signature.function == self);
        signature.map_or(("", String::new()), |it| (it.name, format!("{} takes {}.", it.name, it.takes)))
    }
}

impl Expr {
    /// The conditions that the expression names, in any branch.
    pub(crate) fn conditions(&self) -> Vec<&Text> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Condition(name) => found.push(name),
                ExprKind::If(name, branches) => {
                    found.push(name);
                    pending.extend(branches.iter());
                }
                ExprKind::List(parts) | ExprKind::Call(_, parts) | ExprKind::Sub { variables: parts, .. } => {
                    pending.extend(parts);
                }
                ExprKind::Object(members) => pending.extend(members.iter().map(|(_, value)| value)),
                ExprKind::Scalar(_) | ExprKind::Opaque(_) | ExprKind::Reference(_) => {}
            }
        }
        found
    }
}
