use planscope_config::{FlavorClues, IgnoreChanges, LoadOptions, load};
use planscope_eval::Flavor;
use planscope_syntax::{MemoryFiles, Side, Sources};

use crate::fixture::{Loaded, files};

#[test]
fn tofu_files_hide_their_namesakes_from_opentofu_only() {
    let fixture = "locals { tf = 1 }\n#- main.tofu\nlocals { tofu = 1 }\n#- .hidden.tf\n!";
    for (flavor, expected) in [(Flavor::OpenTofu, "tofu"), (Flavor::Terraform, "tf")] {
        let loaded = Loaded::new(fixture, flavor);
        assert_eq!(loaded.report(), "");
        assert_eq!(loaded.configuration.root().module.locals.keys().collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_misnamed_file_is_pointed_out() {
    assert_eq!(
        Loaded::new("#- A.TF\n\n#- b.tf.txt\n\n#- c.txt\n", Flavor::OpenTofu).summaries(),
        ["File ignored"; 2]
    );
}

#[test]
fn the_files_decide_the_flavor() {
    let in_child = "module \"m\" { source = \"./m\" }\n#- m/main.tf\naction \"a\" \"b\" {}\n";
    let flavor = |fixture: &str| FlavorClues::of(&files(fixture)).flavor().unwrap_or_default();
    assert_eq!(flavor(in_child), Flavor::Terraform);
    assert_eq!(flavor(&format!("{in_child}#- x.tofu\n")), Flavor::OpenTofu);
    assert_eq!(flavor("resource \"a\" \"b\" {\n action {}\n}"), Flavor::OpenTofu);
}

#[test]
fn overrides_replace_arguments_and_kinds_of_block_but_merge_lifecycles() {
    let loaded = Loaded::valid(
        r#"
terraform {
  backend "s3" {}
  required_providers {
    a = { source = "one/a" }
    b = { source = "one/b" }
  }
}
resource "a_x" "r" {
  kept = 1
  changed = 1
  rule {}
  dynamic "rule" {}
  other {}
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [kept]
  }
}
#- a_override.tf
terraform {
  cloud {}
  required_providers { a = { source = "two/a" } }
}
resource "a_x" "r" {
  changed = 2
  rule { new = true }
  lifecycle { ignore_changes = all }
}
#- override.tf.json
{"resource": {"a_x": {"r": {"changed": 3}}}}"#,
    );
    let resource = loaded.resource("a_x.r").unwrap();
    let body = &resource.body;
    let spans = body.attributes.iter().map(|it| it.span).chain(body.blocks.iter().map(|it| it.span));
    let written: Vec<&str> = spans.map(|span| loaded.text(span)).collect();
    assert_eq!(written, ["kept = 1", "\"changed\": 3", "other {}", "rule { new = true }"]);
    assert!(resource.lifecycle.prevent_destroy.is_some());
    assert!(matches!(resource.lifecycle.ignore_changes, Some(IgnoreChanges::All)));
    assert_eq!(resource.provider.source.namespace, "two");
    assert_eq!(loaded.configuration.root().module.required_providers["b"].source.namespace, "one");
}

#[test]
fn a_syntax_error_holds_back_its_echoes_and_spares_other_blocks() {
    let loaded = Loaded::new("output \"a\" {\n  value 1\n}\nresource \"a\" \"b\" {}\n", Flavor::OpenTofu);
    assert_eq!(loaded.summaries(), ["Argument or block expected"]);
    assert!(loaded.resource("a.b").is_some() && loaded.configuration.has_syntax_errors);
}

#[test]
fn saving_on_windows_changes_nothing() {
    let text = "\u{feff}locals {\r\n  é = 1\r\n}\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let files = MemoryFiles::from_iter([("main.tf", bytes)]);
        let (configuration, errors) =
            load(&files, Side::After, &mut Sources::default(), &LoadOptions::default());
        assert_eq!(errors, []);
        assert!(configuration.root().module.locals.contains_key("é"));
    }
}
