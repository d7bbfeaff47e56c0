//! Checks `provisioner` and `connection` blocks. They run only during an apply, so nothing is planned.

use planscope_config::{Provisioner, Resource};
use planscope_eval::{Scope, evaluate};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::Body;

/// Each provisioner's required arguments, and its others.
const PROVISIONERS: [(&str, &[&str], &[&str]); 3] = [
    ("local-exec", &["command"], &["environment", "interpreter", "quiet", "working_dir"]),
    ("remote-exec", &[], &["inline", "script", "scripts"]),
    ("file", &["destination"], &["content", "source"]),
];

#[rustfmt::skip]
const CONNECTION: &[&str] = &[
    "agent", "agent_identity", "bastion_certificate", "bastion_host", "bastion_host_key", "bastion_password",
    "bastion_port", "bastion_private_key", "bastion_user", "cacert", "certificate", "host", "host_key", "https",
    "insecure", "password", "port", "private_key", "proxy_host", "proxy_port", "proxy_scheme", "proxy_user_name",
    "proxy_user_password", "script_path", "target_platform", "timeout", "type", "use_ntlm", "user",
];

pub(super) fn check(resource: &Resource, scope: &dyn Scope) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for provisioner in &resource.provisioners {
        check_provisioner(provisioner, scope, &mut errors);
        for connection in provisioner.connection.iter().chain(&resource.connection) {
            check_arguments(connection, CONNECTION.iter().copied(), scope, &mut errors);
        }
    }
    errors
}

fn check_provisioner(provisioner: &Provisioner, scope: &dyn Scope, errors: &mut Vec<Diagnostic>) {
    let kind = &provisioner.kind;
    let Some((_, required, optional)) = PROVISIONERS.iter().find(|(name, ..)| name == kind) else {
        let error = Diagnostic::error("Unknown provisioner", format!("There is no provisioner \"{kind}\"."));
        return errors.push(error.at(provisioner.header).with_hint("Use local-exec, remote-exec or file."));
    };
    for name in required.iter().filter(|name| provisioner.body.attribute(name).is_none()) {
        let error =
            Diagnostic::error("Missing required argument", format!("A {kind} provisioner needs \"{name}\"."));
        errors.push(error.at(provisioner.header).with_hint(format!("Add {name} = ….")));
    }
    check_arguments(&provisioner.body, required.iter().chain(*optional).copied(), scope, errors);
}

fn check_arguments<'a>(
    body: &Body,
    known: impl Iterator<Item = &'a str> + Clone,
    scope: &dyn Scope,
    errors: &mut Vec<Diagnostic>,
) {
    for attribute in &body.attributes {
        let name = &attribute.name.text;
        if !known.clone().any(|known| known == name) {
            let error =
                Diagnostic::error("Unsupported argument", format!("This block has no argument \"{name}\"."));
            errors
                .push(error.at(attribute.name.span).with_hint("Remove it.").suggesting(name, known.clone()));
        }
        errors.extend(evaluate(&attribute.expr, scope).err());
    }
}
