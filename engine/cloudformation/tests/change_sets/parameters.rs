use planscope_cloudformation::Options;

use crate::support::{after, blind_spots, changes, faults, holding, plan, plan_with, problems, summary};

fn with(declaration: &str, values: &str) -> String {
    holding(&format!("Parameters: {{P: {{{declaration}}}}}"), "!Ref P") + "#- parameters\n" + values
}

#[test]
fn every_form_of_file_gives_the_same_value() {
    for file in [
        r#"{"P": "a, b"}"#,
        r#"{"P": ["a", "b"]}"#,
        r#"[{"ParameterKey": "P", "ParameterValue": "a,b"}]"#,
        r#"{"Parameters": {"P": "a,b"}, "Tags": {}}"#,
        r#"["P=a,b"]"#,
        "- ParameterKey: P\r\n  ParameterValue: a,b\r\n",
    ] {
        let plan = plan("", &with("Type: CommaDelimitedList, Default: x", file));
        assert_eq!(after(&plan, "R").to_json().to_string(), r#"{"V":["a","b"]}"#, "{file}");
    }
}

#[test]
fn constraints_are_checked() {
    for (declaration, good, bad, must) in [
        ("Type: Number", "-1.5", "NaN", "be a number"),
        ("Type: List<Number>", "1, 2", "1,x", "be a number"),
        ("Type: Number, MinValue: 2", "2", "1", "be at least 2"),
        ("Type: String, MaxLength: 2", "éé", "abc", "be at most 2 characters long"),
        ("Type: String, AllowedValues: [true, b]", "true", "c", "be one of true, b"),
        ("Type: String, AllowedPattern: 'a|b'", "b", "ab", "match its AllowedPattern"),
    ] {
        assert!(faults(&with(declaration, &format!("P: {good}"))).is_empty(), "{declaration}");
        let refused = plan("", &with(declaration, &format!("P: {bad}")));
        assert_eq!(problems(&refused), [format!("Invalid parameter value @ {bad}")]);
        assert_eq!(refused.diagnostics[0].detail, format!("P must {must}.").as_str());
    }
}

#[test]
fn missing_and_unknown_parameters_are_refused() {
    assert_eq!(
        faults(&with("Type: String", "Q: 1")),
        ["Unknown parameter @ 1", "Parameter has no value @ P"]
    );
}

#[test]
fn an_omitted_value_takes_the_default_unless_the_previous_one_is_asked_for() {
    let side = |values| with("Type: String, Default: d", values);
    assert_eq!(changes(&side("P: old"), &side("{}")).len(), 3);
    assert!(
        changes(&side("P: old"), &side(r#"[{"ParameterKey": "P", "UsePreviousValue": true}]"#)).is_empty()
    );
}

#[test]
fn rules_are_tested() {
    let rules =
        "Parameters: {P: {Type: String}}\nRules:\n  R: {Assertions: [{Assert: !Contains [[a, b], !Ref P]}]}";
    let outcome = |value| faults(&format!("{}#- parameters\nP: {value}", holding(rules, "x")));
    assert!(outcome("a").is_empty());
    assert_eq!(outcome("c"), ["Rule failed @ !Contains [[a, b], !Ref P]"]);
}

#[test]
fn no_echo_spreads_and_stays_out_of_messages() {
    let sections =
        "Parameters: {P: {Type: String, NoEcho: true, Default: hunter2}}\nMappings: {M: {a: {b: c}}}";
    for expression in [
        "!Sub 'x${P}'",
        "!Select [0, !Split [t, !Ref P]]",
        "{Fn::ImportValue: !Ref P}",
        "!Sub '{{resolve:ssm:${P}}}'",
    ] {
        let plan = plan("", &holding(sections, expression));
        assert!(after(&plan, "R").get("V").unwrap().is_sensitive(), "{expression}");
        assert!(plan.assumptions.iter().all(|it| !it.key.contains("hunter2")));
    }
    let plan = plan("", &holding(sections, "!FindInMap [M, !Ref P, b]"));
    assert_eq!(plan.diagnostics[0].detail, "The mapping \"M\" has no entry for a NoEcho value.");
}

#[test]
fn patterns_are_those_of_java() {
    let outcome = |pattern: &str, value: &str| {
        let declaration = format!("Type: String, AllowedPattern: '{pattern}'");
        faults(&with(&declaration, &format!("P: '{value}'"))).concat()
    };
    for (pattern, good, bad) in [
        (r"(?=.*\d)(?=.*[A-Z]).{8,}", "Hunter22", "hunter22"),
        (r"^$|^(?!d-)([\da-z]+)(-*[\da-z])*$", "e-1", "d-1"),
        (r"(?!(\d+(\.(?!$)|$)){4}$)[a-z0-9.]+", "1.2.3", "1.2.3.4"),
        (r"[a-z-]+(?<!-)", "a-b", "a-"),
        (r"[\p{L}\p{N}_.:/=+\-@]*", "a:1/b", "a b"),
        (r"[\w-.]{2,3}?", "a-.", "abcd"),
        (r"[a-z&&[^aeiou]]+", "xyz", "xaz"),
        (r"(?i)ami-[0-9a-f]{2}", "AMI-0F", "ami-0g"),
        (r"\<[^\s]\>", "<a>", "< >"),
        (r"(a*)*b", "aab", &"a".repeat(500)),
    ] {
        assert_eq!(outcome(pattern, good), "", "{pattern}");
        assert!(outcome(pattern, bad).starts_with("Invalid parameter value"), "{pattern}");
    }
    for (pattern, value) in [(r"(a)\1", "ab"), (r"\p{L}+", "é"), ("(a", "a"), ("(){4000000000}", "")] {
        assert!(outcome(pattern, value).starts_with("warning: AllowedPattern is not checked"), "{pattern}");
    }
}

#[test]
fn a_deployed_value_that_neither_template_declares_is_refused() {
    let side = |values| with("Type: String, Default: d", values);
    assert_eq!(problems(&plan(&side("Q: typo"), &side("{}"))), ["Unknown parameter @ typo"]);
}

#[test]
fn an_empty_file_is_warned_of() {
    assert_eq!(faults(&with("Type: String, Default: d", "")), ["warning: Empty parameter file @ "]);
}

#[test]
fn a_refused_value_causes_no_further_error() {
    let sections = "Parameters: {P: {Type: String, AllowedValues: [a]}}\nMappings: {M: {a: {b: c}}}";
    let template = holding(sections, "!FindInMap [M, !Ref P, b]") + "#- parameters\nP: A";
    assert_eq!(faults(&template), ["Invalid parameter value @ A"]);
}

const PREVIOUS: &str = "[{ParameterKey: P, UsePreviousValue: true}]";

#[test]
fn a_previous_value_that_is_not_given_is_not_the_default() {
    let side = |name, values| {
        let sections =
            "Parameters: {P: {Type: String, Default: dev}}\nConditions: {C: !Equals [!Ref P, prod]}";
        format!("{}#- parameters\n{values}", holding(sections, &format!("!If [C, {name}, v]")))
    };
    let plan = plan(&side("a", "{}"), &side("b", PREVIOUS));
    assert_eq!(plan.assumptions[0].key, "Parameters.P");
    assert_eq!(blind_spots(&plan), ["R behind_stand_in"]);
}

#[test]
fn the_mask_of_a_secret_is_no_value() {
    let side = |values| with("Type: String, NoEcho: true, MinLength: 6, Default: default", values);
    let masked = side("[{ParameterKey: P, ParameterValue: '****'}]");
    for new in [side("P: hunter2"), side("{}"), side(PREVIOUS), masked.clone()] {
        assert!(changes(&masked, &new).is_empty(), "{new}");
    }
    let given = plan(&masked, &side("P: hunter2"));
    assert_eq!(blind_spots(&given), ["Parameters.P masked_parameter"]);
    assert_eq!(given.changes[0].may_change_with.as_deref(), Some("Parameters.P"));
    assert!(plan(&masked, &side(PREVIOUS)).blind_spots.is_empty());
}

#[test]
fn an_ssm_parameter_is_looked_up_again() {
    let side = |values| with("Type: 'AWS::SSM::Parameter::Value<String>', Default: /image", values);
    let deployed = side("[{ParameterKey: P, ParameterValue: /image, ResolvedValue: old}]");
    let options = Options { assumed: [("ssm:/image".into(), "new".into())].into(), ..Options::default() };
    for new in [side("{}"), side(PREVIOUS), deployed.clone()] {
        assert!(changes(&deployed, &new).is_empty(), "{new}");
        let plan = plan_with(&deployed, &new, &options);
        assert_eq!(summary(&plan)[0], "R Update Conditional");
        assert_eq!(after(&plan, "R").get("V").unwrap().as_str(), Some("new"));
    }
}

#[test]
fn a_shared_value_that_only_after_allows_was_not_deployed() {
    let side = |allowed| with(&format!("Type: String, Default: s, AllowedValues: [{allowed}]"), "P: xl");
    let plan = plan(&side("s"), &side("s, xl"));
    assert_eq!(summary(&plan)[0], "R Update Conditional");
    assert_eq!(plan.changes[0].before.get("V").unwrap().as_str(), Some("s"));
}

#[test]
fn a_withheld_parameter_is_assumed_on_both_sides_despite_its_default() {
    let options = Options { withheld: ["P".into(), "Undeclared".into()].into(), ..Options::default() };
    let template = |declaration| holding(&format!("Parameters: {{P: {{{declaration}}}}}"), "!Ref P");
    let before = template("Type: String, Default: old");
    for declaration in ["Type: String, Default: new", "Type: String"] {
        let plan = plan_with(&before, &template(declaration), &options);
        assert_eq!(summary(&plan), [""; 0]);
        let assumed = plan.assumptions.iter().find(|it| it.key == "Parameters.P").unwrap();
        assert!(assumed.before.is_some() && assumed.after.is_some());
        assert_eq!(assumed.explanation(), "The sender left this out of the link, so a stand-in is used.");
    }
    let given = plan_with(&before, &with("Type: String, Default: new", "P: mine"), &options);
    assert_eq!(after(&given, "R").to_json().to_string(), r#"{"V":"mine"}"#);
    assert_eq!(summary(&given), [""; 0]);
}

#[test]
fn the_stand_in_for_a_secret_breaks_no_constraint() {
    for (declaration, stand_in) in [
        ("Type: Number", "RedactedSecret01"),
        ("Type: Number, MaxValue: 9999", "990099001"),
        ("Type: List<Number>, MaxValue: 9", "1,990099001"),
        ("Type: String, MinLength: 32", "RedactedSecret01"),
        ("Type: String, AllowedValues: [a, b]", "RedactedSecret01"),
        ("Type: String, AllowedPattern: 'sk_.*'", "RedactedSecret01"),
    ] {
        let plan = plan("", &with(declaration, &format!("P: '{stand_in}'")));
        assert_eq!(problems(&plan), [""; 0], "{declaration}");
        assert!(!after(&plan, "R").is_provisional(), "{declaration}");
    }
    assert_eq!(faults(&with("Type: List<Number>", "P: 'x,990099001'")).len(), 1);
}

#[test]
fn the_stand_in_for_a_secret_fails_no_rule_and_no_function() {
    let rule = "Rules: {Known: {Assertions: [{Assert: !Contains [[a, b], !Ref P]}]}}";
    for (sections, expression) in [
        (rule, "!Ref P"),
        ("", "!Select [1, !Split [':', !Ref P]]"),
        ("", "!Cidr [!Ref P, 2, 8]"),
        ("Mappings: {M: {a: {b: c}}}", "!FindInMap [M, !Ref P, b]"),
    ] {
        let problems_with = |value| {
            let parameters = format!("Parameters: {{P: {{Type: String, Default: {value}}}}}\n{sections}");
            faults(&holding(&parameters, expression))
        };
        assert_eq!(problems_with("RedactedSecret01"), [""; 0], "{expression}");
        assert_eq!(problems_with("ordinary").len(), 1, "{expression}");
    }
}
