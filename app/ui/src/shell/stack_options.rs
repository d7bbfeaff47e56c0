//! The form for the region, account and name of a CloudFormation stack.

use leptos::prelude::*;
use planscope_protocol::StackSettings;

use crate::state::PageDocument;

type Setting = fn(&mut StackSettings) -> &mut Option<String>;

pub(super) fn stack_form(document: PageDocument) -> AnyView {
    let field = move |label: &'static str, stand_in: &'static str, setting: Setting| {
        let now = setting(&mut document.workspace.read_untracked().settings.stack.clone()).take();
        let set = move |event| {
            let text = Some(event_target_value(&event).trim().to_owned()).filter(|text| !text.is_empty());
            document.edit_settings(|settings| *setting(&mut settings.stack) = text);
        };
        view! {
            <label class="field">
                <span>{label}</span>
                <input type="text" placeholder=stand_in spellcheck="false" value=now on:input=set />
            </label>
        }
    };
    view! {
        <div class="form">
            {field("Region", "us-east-1", |stack| &mut stack.region)}
            {field("Account", "123456789012", |stack| &mut stack.account)}
            {field("Stack name", "stack", |stack| &mut stack.name)}
            <p class="quiet">"These give the pseudo parameters, such as "<code>"AWS::Region"</code>". An empty one is an assumption."</p>
        </div>
    }
    .into_any()
}
