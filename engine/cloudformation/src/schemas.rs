//! What AWS's resource schemas say about replacement, and the pack file that holds it.

use std::collections::BTreeMap;

use ecow::EcoString;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8] = b"planscope cloudformation pack 1\n";
const MAX_INFLATED_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Schemas {
    /// The day on which the schemas were published.
    pub date: EcoString,
    pub types: BTreeMap<EcoString, ResourceSchema>,
}

/// A pointer is a path below `Properties`, such as `Rules/*/Name`, where `*` is each item of a list.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ResourceSchema {
    /// The top-level properties that a template may set.
    pub properties: Vec<EcoString>,
    /// The top-level names of the attributes that AWS generates. `Fn::GetAtt` can read these, and some properties.
    pub attributes: Vec<EcoString>,
    /// Pointers at which a change replaces the resource.
    pub create_only: Vec<EcoString>,
    /// Pointers at which only some changes replace the resource.
    pub conditional: Vec<EcoString>,
    /// The property that `Ref` returns, if it is one that a template may set.
    pub identifier: Option<EcoString>,
    /// Whether a replacement deletes the old resource before it creates the new one.
    pub deletes_first: bool,
}

impl Schemas {
    /// The pack's file is `packs/NAME.pack`.
    pub const PACK_NAME: &str = "cloudformation";

    /// `None` if the bytes are damaged, or are another kind of pack.
    pub fn from_pack(bytes: &[u8]) -> Option<Self> {
        let inflated = decompress_to_vec_with_limit(bytes.strip_prefix(MAGIC)?, MAX_INFLATED_BYTES).ok()?;
        postcard::from_bytes(&inflated).ok()
    }

    pub fn to_pack(&self) -> Result<Vec<u8>, postcard::Error> {
        Ok([MAGIC, &compress_to_vec(&postcard::to_allocvec(self)?, 10)].concat())
    }

    pub(crate) fn get(&self, type_name: &str) -> Option<&ResourceSchema> {
        self.types.get(if is_custom(type_name) { CUSTOM_RESOURCE } else { type_name })
    }
}

const CUSTOM_RESOURCE: &str = "AWS::CloudFormation::CustomResource";
pub(crate) const NESTED_STACK: &str = "AWS::CloudFormation::Stack";

/// Whether the type is a custom resource. The user's own code implements it, so it takes any property.
pub(crate) fn is_custom(type_name: &str) -> bool {
    type_name == CUSTOM_RESOURCE || type_name.starts_with("Custom::")
}
