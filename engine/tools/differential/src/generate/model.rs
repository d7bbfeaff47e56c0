//! A model of a configuration that stays valid under any edit.
//!
//! A link is a reference to another block. A block may refer only to the blocks before it, so any other link is
//! left out when the text is written. A link's syntax is chosen only then, to fit its target as edited.

#[derive(Clone, Default)]
pub(super) struct Module {
    pub(super) blocks: Vec<Block>,
    pub(super) refactorings: Vec<Refactoring>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BlockId(pub(super) u32);

#[derive(Clone)]
pub(super) struct Block {
    pub(super) id: BlockId,
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) repeat: Repeat,
    /// The block's value. Changing it gives an update, if the resource type can be updated.
    pub(super) input: Text,
    /// Changing this value forces a replacement.
    pub(super) trigger: Text,
    pub(super) depends_on: Vec<Link>,
    pub(super) lifecycle: Lifecycle,
}

#[derive(Clone)]
pub(super) enum Kind {
    Managed(ResourceType),
    Data,
    Local,
    Variable,
    Output,
    /// A module call. The block's `input` and `trigger` become the module's two variables.
    Call(Module),
    Check {
        nested_data: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResourceType {
    TerraformData,
    NullResource,
    RandomId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeat {
    Single,
    Enabled(bool),
    Count(usize),
    /// A `for_each`, with one bit for each of [`KEYS`] that it has.
    Each(u8),
    /// A `count` or `for_each` that refers to another block, and so has the same instances.
    Like(BlockId),
    /// A `count` that is not known until another block is applied.
    Unknown(BlockId),
}

const KEYS: [&str; 3] = ["a", "b", "c"];

/// A string made of a constant and of references.
#[derive(Clone, Default)]
pub(super) struct Text {
    pub(super) revision: u32,
    pub(super) links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) target: BlockId,
    pub(super) pick: Pick,
    pub(super) attribute: Attribute,
}

/// Which instances of a repeated block a link uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pick {
    All,
    Literal(usize),
    Computed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attribute {
    /// Unknown when the target is created or replaced.
    Id,
    /// Known whenever the target's own input is known.
    Input,
    /// Unknown when the target changes at all.
    Output,
}

#[derive(Clone, Default)]
pub(super) struct Lifecycle {
    pub(super) create_before_destroy: bool,
    pub(super) prevent_destroy: bool,
    pub(super) ignore_changes: Option<Ignore>,
    pub(super) replace_triggered_by: Vec<Link>,
    pub(super) precondition: Option<Text>,
    pub(super) precondition_fails: bool,
    pub(super) postcondition: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Ignore {
    Input,
    Trigger,
    All,
}

#[derive(Clone)]
pub(super) enum Refactoring {
    Moved { from: String, to: String },
    Removed { from: String, destroy: bool },
}

impl Module {
    /// The instances of the block at `position`. The result is never [`Repeat::Like`] or [`Repeat::Unknown`].
    pub(super) fn shape(&self, position: usize) -> Repeat {
        match self.blocks[position].repeat {
            Repeat::Like(id) => match self.earlier(position, id).map(|target| self.shape(target)) {
                Some(shape @ (Repeat::Count(_) | Repeat::Each(_))) => shape,
                _ => Repeat::Single,
            },
            Repeat::Unknown(_) => Repeat::Count(1),
            shape => shape,
        }
    }

    /// The position of `id`, if the block at `position` may use it.
    pub(super) fn earlier(&self, position: usize, id: BlockId) -> Option<usize> {
        self.blocks[..position].iter().position(|block| block.id == id)
    }
}

impl Repeat {
    /// The key of each instance as an address writes it, such as `[0]` or `["a"]`.
    pub(super) fn suffixes(self) -> Vec<String> {
        match self {
            Self::Enabled(false) => Vec::new(),
            Self::Count(count) => (0..count).map(|index| format!("[{index}]")).collect(),
            Self::Each(bits) => keys(bits).map(|key| format!("[{key:?}]")).collect(),
            _ => vec![String::new()],
        }
    }
}

pub(super) fn keys(bits: u8) -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 == 1).map(|(_, key)| key)
}

impl Block {
    pub(super) fn address(&self) -> String {
        let prefix = match self.kind {
            Kind::Managed(resource_type) => resource_type.name(),
            Kind::Data => "data.null_data_source",
            Kind::Local => "local",
            Kind::Variable => "var",
            Kind::Output => "output",
            Kind::Call(_) => "module",
            Kind::Check { .. } => "check",
        };
        format!("{prefix}.{}", self.name)
    }

    pub(super) fn is_managed(&self) -> bool {
        matches!(self.kind, Kind::Managed(_))
    }

    /// Whether it has objects in the state that `moved` and `removed` can name.
    pub(super) fn is_movable(&self) -> bool {
        matches!(self.kind, Kind::Managed(_) | Kind::Call(_))
    }

    pub(super) fn has_instances(&self) -> bool {
        matches!(self.kind, Kind::Managed(_) | Kind::Data | Kind::Call(_))
    }

    pub(super) fn has_value(&self) -> bool {
        !matches!(self.kind, Kind::Output | Kind::Check { .. })
    }
}

impl ResourceType {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::TerraformData => "terraform_data",
            Self::NullResource => "null_resource",
            Self::RandomId => "random_id",
        }
    }

    pub(super) fn trigger_argument(self) -> &'static str {
        match self {
            Self::TerraformData => "triggers_replace",
            Self::NullResource => "triggers",
            Self::RandomId => "keepers",
        }
    }

    pub(super) fn input_argument(self) -> &'static str {
        if self == Self::TerraformData { "input" } else { self.trigger_argument() }
    }
}
