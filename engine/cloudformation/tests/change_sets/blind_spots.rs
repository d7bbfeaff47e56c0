//! An edit whose effect is not seen is a blind spot, and nothing else is.

use planscope_cloudformation::Options;
use planscope_plan::Plan;
use planscope_syntax::MemoryFiles;

use crate::support::{blind_spots, holding, plan, plan_among, plan_with, summary};

const SAM: &str = "Transform: AWS::Serverless-2016-10-31";

/// The plan from `template` with `old` in the place of `@`, to the same with `new`.
fn edited(template: &str, old: &str, new: &str) -> Plan {
    let options = Options { assume_parameters: true, ..Options::default() };
    let [before, after] = [old, new].map(|text| template.replace('@', text));
    assert_eq!(blind_spots(&plan_with(&after, &after, &options)), [""; 0]);
    plan_with(&before, &after, &options)
}

#[test]
fn a_macro_of_the_template_reads_all_of_it() {
    for (sections, address) in [
        ("Sizes: [@]", "Sizes"),
        ("Description: @", "Description"),
        ("Metadata: {Count: @}", "Metadata"),
        ("Mappings: {M: {a: {b: @}}}", "Mappings.M"),
        ("Parameters: {P: {Type: String, Default: @}}", "Parameters.P"),
        ("Conditions: {C: !Equals [@, z]}", "Conditions.C"),
    ] {
        let plan = edited(&holding(&format!("Transform: Repeat\n{sections}"), "v"), "x", "w");
        assert_eq!(blind_spots(&plan), [format!("{address} macro_input")]);
    }
    let plan = edited(&holding("Transform: Repeat", "v\n    Count: @"), "2", "3");
    assert_eq!(blind_spots(&plan), ["R macro_input"]);
    let counts =
        [&plan.blind_spots[0].before, &plan.blind_spots[0].after].map(|it| it.get("Count")?.as_str());
    assert_eq!(counts, [Some("2"), Some("3")]);
}

#[test]
fn the_transform_section_counts_but_not_its_spelling() {
    let template = holding("Transform: @", "v");
    assert_eq!(blind_spots(&edited(&template, "[A, B]", "[B, A]")), ["Transform transform"]);
    assert!(blind_spots(&edited(&template, "A", "[AWS::LanguageExtensions, A]")).is_empty());
}

#[test]
fn a_call_reads_its_own_place_and_the_parameters() {
    let include = "  Fn::Transform: {Name: AWS::Include, Parameters: {Location: 's3://b/@'}}\n";
    let plan = edited(&(holding("", "v") + include), "1", "2");
    assert_eq!(blind_spots(&plan), ["Resources.Fn::Transform macro_input"]);

    let fixed = include.replace('@', "1");
    assert!(blind_spots(&edited(&(holding("Description: @", "@") + &fixed), "a", "b")).is_empty());
    let plan =
        edited(&(holding("Parameters: {P: {Type: String}}", "v") + &fixed + "#- parameters\nP: @"), "a", "b");
    assert_eq!(blind_spots(&plan), ["Parameters.P macro_input"]);

    let inline = holding("Description: @", "{Fn::Transform: {Name: Upper, Parameters: {Text: @}}}");
    assert_eq!(blind_spots(&edited(&inline, "a", "b")), ["R macro_input"]);
}

#[test]
fn a_secret_input_stays_marked() {
    let template = holding("Transform: M\nParameters: {P: {Type: String, NoEcho: true, Default: @}}", "v");
    let spot = &edited(&template, "hunter2", "hunter3").blind_spots[0];
    assert!([&spot.before, &spot.after].iter().all(|it| it.get("Value").unwrap().is_sensitive()));
}

#[test]
fn sam_reads_its_globals_and_its_own_keys() {
    let function =
        "  Job: {Type: AWS::Serverless::Function, Connectors: {C: {Properties: {Permissions: [#]}}}}\n";
    let template = |sections: &str, permission| {
        holding(&format!("{SAM}\n{sections}"), "v") + &function.replace('#', permission)
    };
    let spots = |sections, permission| blind_spots(&edited(&template(sections, permission), "1", "2"));
    assert_eq!(spots("Globals: {Function: {Timeout: @}}", "Read"), ["Globals macro_input"]);
    let read = "Parameters: {P: {Type: Number, Default: @}}\nGlobals: {Function: {Timeout: !Ref P}}";
    assert_eq!(spots(read, "Read"), ["Globals macro_input"]);
    assert_eq!(*edited(&template(read, "Read"), "1", "2").blind_spots[0].dependents, ["Job"]);
    assert_eq!(spots("", "@"), ["Job macro_input"]);
    assert!(spots("Description: @\nParameters: {Unread: {Type: Number, Default: @}}", "Read").is_empty());
}

#[test]
fn a_hosted_rotation_function_is_made_by_a_transform() {
    let schedule = "  S: {Type: AWS::SecretsManager::RotationSchedule, Properties: {HostedRotationLambda: {RotationType: @}}}";
    let template = holding("Transform: AWS::SecretsManager-2024-09-16", "v") + schedule;
    assert_eq!(blind_spots(&edited(&template, "MySQLSingleUser", "MySQLMultiUser")), ["S macro_input"]);
}

#[test]
fn a_resource_that_stands_for_others_hides_them() {
    for (type_name, kind) in [
        ("AWS::CloudFormation::Stack", "nested_stack"),
        ("AWS::Serverless::Application", "serverless_resource"),
        ("Acme::Web::Site::MODULE", "stack_module"),
    ] {
        let resource = format!("  Part: {{Type: {type_name}, Properties: {{Parameters: {{Size: @}}}}}}\n");
        let plan = edited(&(holding(SAM, "!GetAtt Part.Outputs.Url") + &resource), "1", "2");
        assert_eq!(blind_spots(&plan), [format!("Part {kind}")]);
        assert_eq!(*plan.blind_spots[0].dependents, ["R"]);

        let (optional, fixed) = (holding(SAM, "v") + "@", resource.replace('@', "1"));
        assert_eq!(blind_spots(&edited(&optional, &fixed, "")), [format!("Part {kind}")]);
        assert_eq!(blind_spots(&edited(&optional, "", &fixed)), [format!("Part {kind}")]);
        assert!(blind_spots(&edited(&(holding(SAM, "@") + &fixed), "a", "b")).is_empty());
    }
}

#[test]
fn local_files_are_followed_through_nested_templates() {
    let root =
        "Resources:\n  App: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: ./app/stack.yaml}}";
    let child = "Resources:\n  Job: {Type: AWS::Lambda::Function, Properties: {Code: ../src}}\n  \
                 Loop: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: stack.yaml}}";
    let same = [("app/stack.yaml", child), ("src/lib/a.py", "1"), ("README", "old")];
    let sentences = |edit: (&str, &str)| {
        let (old, new): (MemoryFiles, MemoryFiles) =
            (same.into_iter().collect(), same.into_iter().chain([edit]).collect());
        let plan = plan_among(root, root, [Some(&old), Some(&new)], &Options::default());
        plan.blind_spots.iter().map(|spot| spot.sentence()).collect::<String>()
    };
    assert_eq!(sentences(("README", "new")), "");
    assert_eq!(sentences(("app/stack.yaml", &format!("\u{feff}# Note\r\n{child}"))), "");
    assert!(
        sentences(("app/stack.yaml", "Resources: {}"))
            .starts_with("App uses ./app/stack.yaml, which differs")
    );
    assert!(sentences(("src/lib/a.py", "2")).contains("through it src/lib/a.py"));
    assert!(sentences(("src/b.py", "")).contains("through it src/b.py"));
}

#[test]
fn an_artefact_that_neither_side_has_is_an_assumption() {
    let template = "Resources:\n  Job: {Type: AWS::Lambda::Function, Properties: {Code: dist}}";
    let none = MemoryFiles::default();
    let plan = plan_among(template, template, [Some(&none), Some(&none)], &Options::default());
    assert!(blind_spots(&plan).is_empty());
    assert_eq!(plan.assumptions[0].key, "file:dist");
}

const STAGED: &str = "Parameters: {Stage: {Type: String, AllowedValues: [dev, prod]}}\n\
                      Conditions: {Prod: !Equals [!Ref Stage, prod], Never: !And [!Equals [a, b], !Condition Prod]}";

#[test]
fn what_a_stand_in_passes_over_is_not_seen() {
    let spots = |template: &str| {
        let plan = edited(template, "a1", "a2");
        assert_eq!(summary(&plan), [""; 0]);
        blind_spots(&plan)
    };
    let queue = |condition| {
        format!("  Q: {{Type: AWS::SQS::Queue, Condition: {condition}, Properties: {{QueueName: @}}}}\n")
    };
    assert_eq!(spots(&holding(STAGED, "!If [Prod, @, v]")), ["R behind_stand_in"]);
    assert_eq!(spots(&(holding(STAGED, "v") + &queue("Prod"))), ["Q behind_stand_in"]);
    assert_eq!(
        spots(&(holding(STAGED, "v") + "Outputs: {O: {Condition: Prod, Value: @}}")),
        ["Outputs.O behind_stand_in"]
    );
    assert_eq!(
        spots(&holding(&STAGED.replace("Stage, prod]", "Stage, @]"), "!If [Prod, a, b]")),
        ["R behind_stand_in"]
    );
    assert_eq!(spots(&holding("", "!Select [0, !Split [@, !ImportValue ids]]")), ["R behind_stand_in"]);
    assert!(spots(&(holding(STAGED, "!If [Never, @, v]") + &queue("Never"))).is_empty());
    assert!(
        spots(&(holding(STAGED, "!If [Prod, @, v]") + &queue("Prod") + "#- parameters\nStage: dev"))
            .is_empty()
    );
}

#[test]
fn an_entry_for_another_region_counts_until_the_region_is_set() {
    let template = holding(
        "Mappings: {M: {us-east-1: {Image: a, Unread: #}, eu-west-1: {Image: @}}}",
        "!FindInMap [M, !Ref AWS::Region, Image]",
    );
    let version = |image, unread| template.replace('@', image).replace('#', unread);
    assert_eq!(blind_spots(&plan(&version("b", "1"), &version("c", "1"))), ["R behind_stand_in"]);
    assert!(blind_spots(&plan(&version("b", "1"), &version("b", "2"))).is_empty());
    let options = Options { region: Some("us-east-1".into()), ..Options::default() };
    assert!(blind_spots(&plan_with(&version("b", "1"), &version("c", "1"), &options)).is_empty());
}

#[test]
fn a_loop_over_a_stand_in_hides_its_body() {
    let sections = "Transform: AWS::LanguageExtensions\n\
                    Parameters: {Names: {Type: 'AWS::SSM::Parameter::Value<List<String>>', Default: /names}}";
    let looping = "  Fn::ForEach::Queues: [Name, !Ref Names, {'Q${Name}': {Type: AWS::SQS::Queue, Properties: {DelaySeconds: @}}}]";
    let plan = edited(&(holding(sections, "v") + looping), "1", "2");
    assert_eq!(blind_spots(&plan), ["Fn::ForEach::Queues behind_stand_in"]);
}

#[test]
fn a_stand_in_removes_nothing_for_sure() {
    let template = holding(STAGED, "v") + "  Q: {Type: AWS::SQS::Queue@}";
    let doubtful = edited(&template, "", ", Condition: Prod");
    assert_eq!((summary(&doubtful), blind_spots(&doubtful)), (vec![], vec!["Q may_be_removed".to_owned()]));
    let certain = edited(&template, "", ", Condition: Never");
    assert_eq!((summary(&certain), blind_spots(&certain)), (vec!["Q Delete Delete".to_owned()], vec![]));
}

#[test]
fn a_value_that_equals_the_stand_in_that_it_replaces_is_one() {
    let plan = edited(&holding("", "@"), "!Ref AWS::Region", "us-east-1");
    assert_eq!(blind_spots(&plan), ["R behind_stand_in"]);
}
