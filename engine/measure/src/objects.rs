//! Builds the objects of a schema in the forms that the plugin protocol carries.

use planscope_providers::pack::Nesting;
use planscope_providers::pack::outline::{Block, Field, Nested, Syntax};

use crate::tree::Tree;

pub(crate) trait Objects {
    /// An object with a value for each field.
    fn object(&self, value: impl Fn(&Field) -> Tree) -> Tree;

    /// Fills in every field that `sparse` leaves out, because the plugin protocol demands complete objects.
    fn complete(&self, sparse: &Tree) -> Tree;

    /// The "proposed new state" that the real tools send: the configuration, with prior values for unset computed
    /// fields.
    fn propose(&self, prior: &Tree, config: &Tree) -> Tree;
}

pub(crate) trait NestedObjects {
    /// The field's value when it holds these objects.
    fn wrap(&self, objects: Vec<Tree>) -> Tree;

    fn holds_several(&self) -> bool;

    /// Applies `change` to each nested object in the field's value, passing the object's index too.
    fn map(&self, value: &Tree, change: impl FnMut(usize, &Tree) -> Tree) -> Tree;
}

impl Objects for Block {
    fn object(&self, value: impl Fn(&Field) -> Tree) -> Tree {
        Tree::Map(self.0.iter().map(|field| (field.name.clone(), value(field))).collect())
    }

    fn complete(&self, sparse: &Tree) -> Tree {
        self.object(|field| match (field.nested(), sparse.get(&field.name)) {
            (Some(nested), Tree::Null) => absent(nested),
            (Some(nested), value) => nested.map(value, |_, object| nested.block.complete(object)),
            (None, value) => value.clone(),
        })
    }

    fn propose(&self, prior: &Tree, config: &Tree) -> Tree {
        self.object(|field| {
            let (prior, config) = (prior.get(&field.name), config.get(&field.name));
            match field.nested() {
                _ if field.is_computed() && *config == Tree::Null => prior.clone(),
                Some(nested) => nested.map(config, |index, object| propose(nested, prior, index, object)),
                None => config.clone(),
            }
        })
    }
}

impl NestedObjects for Nested {
    fn wrap(&self, objects: Vec<Tree>) -> Tree {
        match self.nesting {
            Nesting::List | Nesting::Set => Tree::List(objects),
            Nesting::Map => Tree::Map((0..).map(|index| format!("key{index}")).zip(objects).collect()),
            Nesting::Single | Nesting::Group => objects.into_iter().next().unwrap_or_default(),
        }
    }

    fn holds_several(&self) -> bool {
        let single = matches!(self.nesting, Nesting::Single | Nesting::Group);
        !single && !matches!(self.syntax, Syntax::Block { max_items: 1, .. })
    }

    fn map(&self, value: &Tree, mut change: impl FnMut(usize, &Tree) -> Tree) -> Tree {
        match (self.nesting, value) {
            (_, Tree::List(objects)) => {
                Tree::List(objects.iter().enumerate().map(|(i, o)| change(i, o)).collect())
            }
            (Nesting::Map, Tree::Map(objects)) => Tree::Map(
                objects.iter().enumerate().map(|(i, (key, o))| (key.clone(), change(i, o))).collect(),
            ),
            (_, Tree::Map(_)) => change(0, value),
            _ => value.clone(),
        }
    }
}

fn absent(nested: &Nested) -> Tree {
    match (nested.syntax, nested.nesting) {
        (Syntax::Block { .. }, Nesting::Group) => nested.block.complete(&Tree::Null),
        (Syntax::Block { .. }, _) => nested.wrap(Vec::new()),
        _ => Tree::Null,
    }
}

fn propose(nested: &Nested, prior: &Tree, index: usize, config: &Tree) -> Tree {
    match (nested.nesting, prior) {
        (Nesting::Set, Tree::List(priors)) => priors
            .iter()
            .find(|prior| nested.block.propose(prior, config) == **prior)
            .unwrap_or(config)
            .clone(),
        (Nesting::Map, _) => nested.block.propose(prior.get(&format!("key{index}")), config),
        (Nesting::List, _) => nested.block.propose(prior.index(index), config),
        _ => nested.block.propose(prior, config),
    }
}
