//! The plan's options: the real tools' flags, or the region, account and name of a CloudFormation stack.

use std::collections::BTreeMap;

use leptos::prelude::*;
use planscope_protocol::{Flavor, Mode, Settings};

use crate::parts::{Menu, icon, segmented};
use crate::state::{Page, PageDocument, page};

const FLAVORS: [(Option<Flavor>, &str); 3] =
    [(None, "From the files"), (Some(Flavor::OpenTofu), "OpenTofu"), (Some(Flavor::Terraform), "Terraform")];
const MODES: [(Mode, &str); 3] =
    [(Mode::Normal, "Normal"), (Mode::Destroy, "Destroy"), (Mode::RefreshOnly, "Refresh only")];

#[component]
pub(super) fn OptionsMenu() -> impl IntoView {
    let page = page();
    // The form edits the workspace, so it follows the files, and works while the engine is stopped.
    let is_template = Memo::new(move |_| page.document.workspace.read().is_stack());
    let form = move || match is_template.get() {
        true => stack_form(page.document).into_any(),
        false => options_form(page.document).into_any(),
    };
    let is_offered = Memo::new(move |_| page.planner.capabilities.get().is_planned_here);
    let text = Signal::derive(move || match page.planner.latest().flavor {
        _ if is_template.get() => "CloudFormation".to_owned(),
        Flavor::OpenTofu => "OpenTofu".to_owned(),
        Flavor::Terraform => "Terraform".to_owned(),
    });
    // A real tool's plan is made already, so no option can change it.
    move || {
        is_offered.get().then(|| view! { <Menu label="Plan options" text class="options end">{form}</Menu> })
    }
}

fn options_form(document: PageDocument) -> impl IntoView {
    let set_flavor = move |flavor| document.edit_settings(|settings| settings.flavor = flavor);
    let set_mode = move |mode| document.edit_settings(|settings| settings.mode = mode);
    let now = document.workspace.read_untracked().settings.clone();
    let variables = move |label, values: &BTreeMap<String, String>, store| {
        let lines: Vec<String> = values.iter().map(|(name, value)| format!("{name}={value}")).collect();
        lines_field(document, label, "region=eu-west-1", &lines, store)
    };
    view! {
        <div class="form">
            <h3>"Flavor"</h3>
            {segmented("Flavor", &FLAVORS, move || document.workspace.read().settings.flavor, set_flavor)}
            <h3>"Mode"</h3>
            {segmented("Mode", &MODES, move || document.workspace.read().settings.mode, set_mode)}
            {text_field(document, "Workspace", "default", |settings| &mut settings.workspace_name)}
            {lines_field(document, "Replace", "aws_instance.web[0]", &now.replace, |settings, lines| settings.replace = lines)}
            {lines_field(document, "Target", "module.network", &now.target, |settings, lines| settings.target = lines)}
            {lines_field(document, "Exclude", "aws_s3_bucket.logs", &now.exclude, |settings, lines| settings.exclude = lines)}
            {variables("Variables", &now.variables, |settings, lines| settings.variables = read_variables(lines))}
            {(!now.before_variables.is_empty()).then(|| {
                variables("In Before", &now.before_variables, |settings, lines| settings.before_variables = read_variables(lines))
            })}
            <p class="quiet">"One to a line. These variables are for After. Use After as Before copies them too."</p>
        </div>
    }
}

fn stack_form(document: PageDocument) -> impl IntoView {
    view! {
        <div class="form">
            {text_field(document, "Region", "us-east-1", |settings| &mut settings.stack.region)}
            {text_field(document, "Account", "123456789012", |settings| &mut settings.stack.account)}
            {text_field(document, "Stack name", "stack", |settings| &mut settings.stack.name)}
            <p class="quiet">"These give the pseudo parameters, such as "<code>"AWS::Region"</code>". An empty one is an assumption."</p>
        </div>
    }
}

/// Picks out a setting that is unset while its field is blank.
type TextSetting = fn(&mut Settings) -> &mut Option<String>;

fn text_field(
    document: PageDocument,
    label: &'static str,
    stand_in: &'static str,
    setting: TextSetting,
) -> AnyView {
    let now = setting(&mut document.workspace.read_untracked().settings.clone()).take();
    let set = move |event| {
        let text = Some(event_target_value(&event).trim().to_owned()).filter(|text| !text.is_empty());
        document.edit_settings(|settings| *setting(settings) = text);
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="text" placeholder=stand_in spellcheck="false" value=now on:input=set />
        </label>
    }
    .into_any()
}

/// Each line is `name=value`, and a value with an open bracket goes on in the next.
fn read_variables(lines: Vec<String>) -> BTreeMap<String, String> {
    let mut variables: Vec<(String, String)> = Vec::new();
    for line in lines {
        let is_open = |value: &str| value.matches(['[', '{']).count() > value.matches([']', '}']).count();
        match (variables.last_mut(), line.split_once('=')) {
            (Some((_, value)), _) if is_open(value) => *value = format!("{value}\n{line}"),
            (_, Some((name, value))) => variables.push((name.trim().into(), value.trim().into())),
            (_, None) => variables.push((line, String::new())),
        }
    }
    variables.into_iter().collect()
}

fn lines_field(
    document: PageDocument,
    label: &'static str,
    example: &'static str,
    lines: &[String],
    store: fn(&mut Settings, Vec<String>),
) -> impl IntoView + use<> {
    let on_input = move |event| {
        let text = event_target_value(&event);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
        document.edit_settings(|settings| store(settings, lines));
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea rows="1" spellcheck="false" placeholder=example prop:value=lines.join("\n") on:input=on_input />
        </label>
    }
}

/// A chip for each option that is set, so that none changes a plan unnoticed. A click removes the option.
#[component]
pub(super) fn ActiveOptions() -> impl IntoView {
    let page @ Page { document, planner, .. } = page();
    let settings = Memo::new(move |_| document.workspace.read().settings.clone());
    move || {
        let chips = flags(&settings.read()).into_iter().map(|(flag, without)| {
            let report = format!("Removed `{flag}`.");
            let remove = move |_| page.edit_with_undo(&report, |it| it.settings.clone_from(&without));
            view! { <button class="flag" disabled=document.is_read_only aria-label=format!("Remove {flag}") on:click=remove>{flag.clone()}{icon("close")}</button> }
        });
        let chips = chips.collect::<Vec<_>>();
        (!chips.is_empty() && planner.capabilities.get().has_plan_options).then(
            || view! { <div class="active-options"><span class="quiet">"Planning with"</span>{chips}</div> },
        )
    }
}

/// Each option as the real tools spell it, paired with the settings that removing it would leave.
fn flags(settings: &Settings) -> Vec<(String, Settings)> {
    let mut flags = Vec::new();
    let mut add = |flag: String, remove: &dyn Fn(&mut Settings)| {
        let mut without = settings.clone();
        remove(&mut without);
        flags.push((flag, without));
    };
    match settings.mode {
        Mode::Normal => {}
        Mode::Destroy => add("-destroy".into(), &|settings| settings.mode = Mode::Normal),
        Mode::RefreshOnly => add("-refresh-only".into(), &|settings| settings.mode = Mode::Normal),
    }
    if let Some(name) = &settings.workspace_name {
        add(format!("workspace {name}"), &|settings| settings.workspace_name = None);
    }
    for address in &settings.replace {
        add(format!("-replace={address}"), &|settings| settings.replace.retain(|other| other != address));
    }
    for address in &settings.taint {
        add(format!("taint {address}"), &|settings| settings.taint.retain(|other| other != address));
    }
    for address in &settings.target {
        add(format!("-target={address}"), &|settings| settings.target.retain(|other| other != address));
    }
    for address in &settings.exclude {
        add(format!("-exclude={address}"), &|settings| settings.exclude.retain(|other| other != address));
    }
    // Values are left out, since one may be sensitive.
    for name in settings.variables.keys() {
        add(format!("-var {name}"), &|settings| drop(settings.variables.remove(name)));
    }
    flags
}
