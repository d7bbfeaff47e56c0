//! Decodes provisioners and their connections. planscope never runs them, but their references make edges.

use ecow::eco_format;
use planscope_address::Subject;
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Block, Body};

use super::Decoder;
use super::content::BlockSchema;
use super::references::references;
use crate::{Provisioner, ProvisionerWhen};

const PROVISIONER: BlockSchema =
    BlockSchema { arguments: &["on_failure", "when"], blocks: &["connection", "lifecycle"] };

/// Each provisioner's name, its arguments, and the one that it requires.
const BUILT_IN: &[(&str, &[&str], Option<&str>)] = &[
    ("file", &["content", "destination", "source"], Some("destination")),
    ("local-exec", &["command", "environment", "interpreter", "quiet", "working_dir"], Some("command")),
    ("remote-exec", &["inline", "script", "scripts"], None),
];

const CONNECTION: BlockSchema = BlockSchema {
    arguments: &[
        "agent",
        "agent_identity",
        "bastion_certificate",
        "bastion_host",
        "bastion_host_key",
        "bastion_password",
        "bastion_port",
        "bastion_private_key",
        "bastion_user",
        "cacert",
        "certificate",
        "host",
        "host_key",
        "https",
        "insecure",
        "password",
        "port",
        "private_key",
        "proxy_host",
        "proxy_port",
        "proxy_scheme",
        "proxy_user_name",
        "proxy_user_password",
        "script_path",
        "target_platform",
        "timeout",
        "type",
        "use_ntlm",
        "user",
    ],
    blocks: &[],
};

impl Decoder {
    /// Decodes the shared connection and the provisioners of a resource or `removed` block.
    pub(super) fn provisioning(&mut self, body: &Body) -> (Option<Body>, Vec<Provisioner>) {
        let shared = self.single_block(body, "connection");
        let blocks = self.blocks(body, "provisioner", &["type"]);
        let provisioners: Vec<_> = blocks.into_iter().map(|block| self.provisioner(block, shared)).collect();
        let shared = shared.map(|block| block.body.clone());
        let mut on_destroy = provisioners.iter().filter(|it| it.when == ProvisionerWhen::Destroy).peekable();
        let used = shared.iter().filter(|_| on_destroy.peek().is_some()).collect::<Vec<_>>();
        for body in used.into_iter().chain(on_destroy.flat_map(|it| it.connection.iter().chain([&it.body]))) {
            self.check_destroy_references(body);
        }
        (shared, provisioners)
    }

    /// Decodes a provisioner's own connection, which adds to the shared one. The shared one is checked here,
    /// so only if a provisioner uses it.
    fn connection(&mut self, provisioner: &Body, shared: Option<&Block>) -> Option<Body> {
        let own = self.single_block(provisioner, "connection");
        shared.into_iter().chain(own).for_each(|block| self.only(block, &CONNECTION));
        let with_host = shared.filter(|shared| shared.body.attribute("host").is_some());
        with_host.or(own).or(shared).map(|block| self.required(block, "host"));
        own.map(|block| block.body.clone())
    }

    fn provisioner(&mut self, block: &Block, shared: Option<&Block>) -> Provisioner {
        self.reserved_blocks(block, &["lifecycle"]);
        let stages = [("create", ProvisionerWhen::Create), ("destroy", ProvisionerWhen::Destroy)];
        let when = self.keyword_of(&block.body, "when", &stages);
        let continues = self.keyword_of(&block.body, "on_failure", &[("continue", true), ("fail", false)]);
        let own = Block { body: self.remainder(block, &PROVISIONER), ..block.clone() };
        self.check_provisioner_arguments(&own);
        Provisioner {
            kind: block.labels[0].text.clone(),
            when: when.unwrap_or(ProvisionerWhen::Create),
            continue_on_failure: continues.unwrap_or(false),
            connection: self.connection(&block.body, shared),
            body: own.body,
            header: block.header,
            span: block.span,
        }
    }

    fn check_provisioner_arguments(&mut self, block: &Block) {
        let kind = &block.labels[0];
        let Some(&(_, arguments, required)) = BUILT_IN.iter().find(|(name, ..)| kind.text == *name) else {
            let detail = eco_format!(
                "There is no provisioner \"{}\", only file, local-exec and remote-exec.",
                kind.text
            );
            return self.error(kind.span, "Unknown provisioner", detail);
        };
        self.only(block, &BlockSchema { arguments, blocks: &[] });
        required.map(|name| self.required(block, name));
    }

    /// Reports references to other objects, which may be gone by the time that a destroy provisioner runs.
    fn check_destroy_references(&mut self, body: &Body) {
        for reference in references(body.attributes.iter().map(|attribute| &attribute.expr)) {
            let allowed = match &reference.subject {
                Subject::Itself | Subject::Count(_) => true,
                Subject::Path(_) | Subject::Terraform(_) | Subject::Tofu(_) => true,
                Subject::Each(name) => name == "key",
                _ => false,
            };
            if !allowed {
                let detail = "A destroy-time provisioner and its connection may use only self, count.index and each.key.";
                let hint = "Store the value in an argument of this resource, and read it from self.";
                let error = Diagnostic::error("Invalid reference from a destroy provisioner", detail);
                self.report(error.at(reference.span).with_hint(hint));
            }
        }
    }
}
