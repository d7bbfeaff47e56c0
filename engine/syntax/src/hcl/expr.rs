use std::sync::Arc;

use ecow::{EcoString, EcoVec};

use super::{Name, Traversal, TraversalStep};
use crate::Span;

/// An expression. The parser bounds the height of the tree, so walks over it may recurse.
#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    /// Text that did not parse. Its error has been reported already.
    Invalid,
    Null,
    Bool(bool),
    /// The literal as written: digits, then optionally a fraction and an exponent. It has no sign.
    Number(EcoString),
    /// A quoted string or heredoc with no interpolation or directive, with its escapes resolved.
    String(EcoString),
    /// Parts to join into a string. Strip markers (`~`) and a heredoc's indentation have been applied already.
    Template(EcoVec<TemplatePart>),
    /// A string that is only `"${expr}"`. It gives the value without converting it to a string.
    Interpolation(Arc<Expr>),
    Tuple(EcoVec<Expr>),
    /// Items in source order. A key may repeat.
    Object(EcoVec<ObjectItem>),
    /// `name.step[0]["step"]`
    Traversal(Traversal),
    /// Constant steps after anything but a plain name, such as `f(x).a[0]` or the `.b` of `a[i].b`.
    Steps {
        source: Arc<Expr>,
        steps: EcoVec<TraversalStep>,
    },
    /// `collection[key]`, where the key is not a number or string literal.
    Index {
        collection: Arc<Expr>,
        key: Arc<Expr>,
        brackets: Span,
    },
    /// `source[*].a[0]` or `source.*.a`. `each` starts from [`ExprKind::SplatItem`].
    Splat {
        source: Arc<Expr>,
        each: Arc<Expr>,
        marker: Span,
    },
    /// The current element of the innermost enclosing splat.
    SplatItem,
    Call(Arc<Call>),
    For(Arc<For>),
    Conditional {
        condition: Arc<Expr>,
        then: Arc<Expr>,
        otherwise: Arc<Expr>,
    },
    Unary {
        op: UnaryOp,
        operand: Arc<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Arc<Expr>,
        right: Arc<Expr>,
    },
    Parentheses(Arc<Expr>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum TemplatePart {
    Literal(EcoString),
    /// `${expr}`
    Interpolation(Expr),
    /// `%{if condition}then%{else}otherwise%{endif}`
    If {
        condition: Expr,
        then: EcoVec<TemplatePart>,
        otherwise: EcoVec<TemplatePart>,
    },
    /// `%{for key, value in collection}body%{endfor}`
    For {
        key: Option<Name>,
        value: Name,
        collection: Expr,
        body: EcoVec<TemplatePart>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ObjectItem {
    pub key: ObjectKey,
    pub value: Expr,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ObjectKey {
    /// A bare word, which is taken as a string even if it is `null` or `true`.
    Name(Name),
    /// Any other key. A bare [`ExprKind::Traversal`] such as `a.b` is ambiguous, and evaluating it is an error.
    Expr(Expr),
}

impl ObjectKey {
    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Expr(expr) => expr.span,
        }
    }

    /// The key's text, if it is a bare word or a plain string.
    pub fn as_str(&self) -> Option<&EcoString> {
        match self {
            Self::Name(name) => Some(&name.text),
            Self::Expr(expr) => expr.as_str(),
        }
    }
}

/// `name(arguments)`
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The name with its namespaces and without spaces, such as `provider::aws::arn_parse`.
    pub name: Name,
    pub arguments: EcoVec<Expr>,
    /// Whether `...` follows the last argument.
    pub expand_last: bool,
}

/// `[for key, value in collection : result if condition]`, or `{for … : result_key => result}`.
#[derive(Debug, Clone, PartialEq)]
pub struct For {
    pub key: Option<Name>,
    pub value: Name,
    pub collection: Expr,
    /// Present exactly when the result is an object.
    pub result_key: Option<Expr>,
    pub result: Expr,
    /// Whether `...` follows the result, which groups the results of each key.
    pub group: bool,
    pub condition: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
        }
    }
}

impl Expr {
    /// The text of a plain string literal.
    pub fn as_str(&self) -> Option<&EcoString> {
        match &self.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_traversal(&self) -> Option<&Traversal> {
        match &self.kind {
            ExprKind::Traversal(traversal) => Some(traversal),
            _ => None,
        }
    }

    /// The expression read as an address, in which `null`, `true` and `false` are ordinary names.
    pub fn to_traversal(&self) -> Option<Traversal> {
        let (source, steps) = match &self.kind {
            ExprKind::Traversal(traversal) => return Some(traversal.clone()),
            ExprKind::Steps { source, steps } => (&**source, steps.clone()),
            _ => (self, EcoVec::new()),
        };
        Some(Traversal { root: Name { text: source.as_keyword()?.into(), span: source.span }, steps })
    }

    /// The word, if the expression is one bare word.
    pub fn as_keyword(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Traversal(traversal) if traversal.steps.is_empty() => Some(&traversal.root.text),
            ExprKind::Null => Some("null"),
            ExprKind::Bool(true) => Some("true"),
            ExprKind::Bool(false) => Some("false"),
            _ => None,
        }
    }
}
