//! Decodes `moved`, `removed` and `import` blocks.

use planscope_address::{self as address, ResourceMode, Target};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Block, Expr};

use super::Decoder;
use super::content::BlockSchema;
use super::references::DynamicAddress;
use crate::rule::FlavorRule;
use crate::{Endpoint, Import, ImportTarget, Moved, ProvisionerWhen, Removed};

const MOVED: BlockSchema = BlockSchema { arguments: &["from", "to"], blocks: &[] };
const REMOVED: BlockSchema =
    BlockSchema { arguments: &["from"], blocks: &["connection", "lifecycle", "provisioner"] };
const REMOVED_LIFECYCLE: BlockSchema = BlockSchema { arguments: &["destroy"], blocks: &[] };
const IMPORT: BlockSchema =
    BlockSchema { arguments: &["for_each", "id", "identity", "provider", "to"], blocks: &[] };
const INVALID_MOVED: &str = "Invalid moved block";
const INVALID_REMOVED: &str = "Invalid removed block";

impl Decoder {
    fn endpoint(&mut self, block: &Block, name: &str) -> Option<Endpoint> {
        let expr = self.required(block, name)?;
        let traversal = self.traversal(expr)?;
        Some(Endpoint { target: self.ok(Target::parse(&traversal))?, span: expr.span })
    }

    pub(super) fn moved(&mut self, block: &Block) {
        self.only(block, &MOVED);
        let Some((from, to)) = self.endpoint(block, "from").zip(self.endpoint(block, "to")) else { return };
        let problem = match [&from, &to].map(|end| end.target.resource().map(|resource| resource.mode)) {
            [None, Some(_)] | [Some(_), None] => {
                "\"from\" and \"to\" must both be resources, or both be modules."
            }
            [Some(ResourceMode::Ephemeral), _] | [_, Some(ResourceMode::Ephemeral)] => {
                "An ephemeral resource has no state to move."
            }
            _ => return self.module.moved.push(Moved { from, to, header: block.header }),
        };
        self.error(block.header, INVALID_MOVED, problem);
    }

    pub(super) fn removed(&mut self, block: &Block) {
        self.only(block, &REMOVED);
        let destroy = self.removed_destroys(block);
        let (_, provisioners) = self.provisioning(&block.body);
        let Some(from) = self.endpoint(block, "from") else { return };
        for provisioner in &provisioners {
            if from.target.resource().is_none() {
                let detail = "A removed module cannot have provisioners.";
                self.error(block.header.to(provisioner.header), INVALID_REMOVED, detail);
            } else if provisioner.when != ProvisionerWhen::Destroy {
                self.error(provisioner.header, INVALID_REMOVED, "A provisioner here needs when = destroy.");
            }
        }
        if from.target.has_keys() {
            let detail = "\"from\" names a whole resource or module, with no instance keys.";
            return self.error(from.span, INVALID_REMOVED, detail);
        }
        if from.target.resource().is_some_and(|resource| resource.mode != ResourceMode::Managed) {
            let detail = "Only a managed resource needs one. For any other, just delete its block.";
            return self.error(from.span, INVALID_REMOVED, detail);
        }
        self.module.removed.push(Removed { from, destroy, header: block.header });
    }

    fn removed_destroys(&mut self, block: &Block) -> bool {
        let default = FlavorRule::RemovedDestroysByDefault.holds(self.flavor);
        let Some(lifecycle) = self.single_block(&block.body, "lifecycle") else {
            if !default {
                let detail = "Without one, OpenTofu forgets the objects, where Terraform destroys them.";
                let warning = Diagnostic::warning("No lifecycle in a removed block", detail).at(block.header);
                self.report(
                    warning.with_hint("Say which you mean with lifecycle { destroy = false } or true."),
                );
            }
            return default;
        };
        self.only(lifecycle, &REMOVED_LIFECYCLE);
        self.flag(&lifecycle.body, "destroy").unwrap_or(default)
    }

    pub(super) fn import(&mut self, block: &Block) {
        self.only(block, &IMPORT);
        let argument = |name| block.body.attribute(name).map(|attribute| attribute.expr.clone());
        let (id, identity) = (argument("id"), argument("identity"));
        let identified = id.is_some() != identity.is_some();
        if !identified {
            let detail = "It needs exactly one of \"id\" and \"identity\".";
            self.error(block.header, "Invalid import block", detail);
        }
        let Some(to) = self.required(block, "to") else { return };
        let Some(to) = import_target(to) else {
            let detail =
                "\"to\" must be a managed resource or one instance, as in aws_s3_bucket.logs[\"a\"].";
            return self.error(to.span, "Invalid import address", detail);
        };
        let provider = self.provider_of(block, &to.resource.type_name);
        let import =
            Import { to, id, identity, for_each: argument("for_each"), provider, header: block.header };
        self.module.imports.extend(identified.then_some(import));
    }
}

fn import_target(expr: &Expr) -> Option<ImportTarget> {
    let mut address = DynamicAddress::new(expr)?;
    let mut modules = Vec::new();
    while address.eat("module") {
        modules.push((address.name()?, address.key()));
    }
    if address.eat("data") || address.eat("ephemeral") {
        return None;
    }
    address.eat("resource");
    let resource = address::Resource::new(ResourceMode::Managed, address.name()?, address.name()?);
    let key = address.key();
    address.finish(ImportTarget { modules, resource, key, span: expr.span })
}
