//! No sensitive value leaves the engine.

use planscope_protocol::{Helper, Tab};

use crate::page::Page;

fn config(secret: &str) -> String {
    format!(
        r#"variable "token" {{
          default   = "{secret}"
          sensitive = true
        }}
        variable "key" {{ sensitive = true }}
        resource "terraform_data" "a" {{ triggers_replace = var.token }}
        resource "terraform_data" "b" {{ triggers_replace = {{ list = ["open", "x-${{var.token}}"], key = var.key }} }}
        output "token" {{
          value     = var.token
          sensitive = true
        }}"#
    )
}

#[test]
fn no_answer_holds_a_sensitive_value() {
    let mut page = Page::changing(&config("hunter1"), &config("hunter2"));
    page.workspace.settings.assumptions.insert("var.key".to_owned(), "\"hunter3\"".to_owned());
    page.state.helpers.extend([Helper::Variables, Helper::Outputs]);
    let mut sent = String::new();
    for tab in [Tab::ApplyOrder, Tab::Dependencies, Tab::Changes] {
        page.state.tab = tab;
        sent += &serde_json::to_string(&page.view()).unwrap();
        for id in page.ids() {
            sent += &serde_json::to_string(&page.details(&id)).unwrap();
        }
    }
    assert!(sent.contains("open") && sent.contains("Sensitive"));
    assert!(!sent.contains("hunter"), "{sent}");
}
