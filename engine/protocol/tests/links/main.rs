use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use planscope_protocol::link::{Link, LinkError, MAX_JSON_BYTES, Position, digest, is_workspace_file};
use planscope_protocol::*;

/// Written by Python's zlib. Links like it are out in the world, so it must never be regenerated.
const FROZEN: &str = include_str!("version-1.txt");

fn sample() -> Link {
    let settings = Settings {
        flavor: Some(Flavor::Terraform),
        workspace_name: Some("prod".into()),
        mode: Mode::RefreshOnly,
        replace: vec!["a.b".into()],
        taint: Vec::new(),
        target: vec!["a.c".into()],
        exclude: vec!["a.d".into()],
        variables: [("n".into(), "1".into())].into(),
        before_variables: [].into(),
        assumptions: [("var.zone".into(), "\"a\"".into())].into(),
        ..Settings::default()
    };
    Link {
        workspace: Workspace {
            after: vec![File::new("main.tf", "# größer 🚀\n")],
            before: vec![File::new(File::STATE_PATH, "{}")],
            settings,
        },
        view: ViewState {
            tab: Tab::Dependencies,
            selection: Some("a.b".into()),
            direction: Direction::Right,
            only: [Category::Create, Category::MayReplace].into(),
            show_unchanged: true,
            folds: [("module.net".into(), true)].into(),
            helpers: [Helper::Locals].into(),
            ..ViewState::default()
        },
        fingerprint: Some(Fingerprint {
            engine: "0.1.0".into(),
            packs: [("aws".into(), "6.0.0".into())].into(),
            digest: "00ff".into(),
        }),
        ..Link::default()
    }
}

fn fragment_of(json: &str) -> String {
    format!("#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(json.as_bytes(), 1)))
}

#[test]
fn a_link_restores_what_was_shared() {
    let mut link = sample();
    link.workspace.settings.before_variables.insert("n".into(), "0".into());
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn a_link_carries_a_lesson_the_player_and_the_passes() {
    let mut link = sample();
    link.workspace.settings.taint.push("a.b".into());
    link.view.passes = PassState { plan: true, at: Some("modules".into()), off: ["providers".into()].into() };
    link.view.play =
        Some(PlayState { parallelism: 2, failing: [("a.b".into(), FailurePoint::Operation)].into() });
    let predict = Some(Question { ask: Ask::Action, about: vec!["a.b".into()] });
    let step =
        LessonStep { text: "<b>Look</b>".into(), view: link.view.clone(), predict, ..LessonStep::default() };
    link.lesson = Some(Lesson { title: "Week 1".into(), steps: vec![step], folder: None });
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn a_question_of_a_later_version_does_not_keep_its_link_from_opening() {
    let json = r#"{"version":1,"after":[],"lesson":{"steps":[{"predict":{"ask":"cost"},"timer":9}]}}"#;
    let lesson = Link::from_fragment(&fragment_of(json)).unwrap().lesson.unwrap();
    assert_eq!(lesson.steps[0].predict.as_ref().unwrap().ask, Ask::Unknown);
}

#[test]
fn the_frozen_link_still_opens() {
    assert_eq!(Link::from_fragment(FROZEN), Ok(sample()));
    assert_eq!(Link::from_fragment(&format!("#{}).", FROZEN.trim())), Ok(sample()));
}

#[test]
fn a_link_that_was_broken_into_lines_opens() {
    let (start, end) = FROZEN.trim().split_at(70);
    for gap in ["\r\n", "%0D%0A%20", " "] {
        assert_eq!(Link::from_fragment(&format!("{start}{gap}{end}%3D")), Ok(sample()));
    }
}

#[test]
fn the_frozen_workspace_file_still_opens() {
    let text = include_str!("version-1.planscope.json");
    let mut link = Link { left_out: 2, ..sample() };
    link.view.play =
        Some(PlayState { parallelism: 2, failing: [("a.b".into(), FailurePoint::Operation)].into() });
    link.position = Some(Position { round: 3, step: 1, solved: [0].into(), ..Position::default() });
    for text in [text, &format!("\u{feff}{}", text.replace('\n', "\r\n")), &link.to_file()] {
        assert!(is_workspace_file(text));
        assert_eq!(Link::from_json(text).as_ref(), Ok(&link));
    }
    assert!(is_workspace_file(&text[..60]));
    assert_eq!(Link::from_json(&text[..60]), Err(LinkError::Damaged));
    assert_eq!(Link::from_json(r#"{"version":2,"after":{}}"#), Err(LinkError::Newer(2)));
    assert!(!is_workspace_file(r#"{"name":"planscope","workspace":"planscope"}"#));
}

#[test]
fn the_frozen_file_with_assumptions_for_each_side_still_opens() {
    let mut link = Link::from_json(include_str!("sides.planscope.json")).unwrap();
    let own = [("var.a".into(), Some("0".into())), ("var.b".into(), None)].into();
    assert_eq!(link.workspace.settings.before_assumptions, own);
    assert_eq!(Link::from_json(&link.to_json()).as_ref(), Ok(&link));
    link.workspace.settings.before_assumptions.clear();
    assert_eq!(Link::from_json(&link.to_json()), Ok(link));
}

#[test]
fn the_frozen_file_of_an_opened_root_still_opens() {
    let link = Link::from_json(include_str!("opened-root.planscope.json")).unwrap();
    let from_root = &link.workspace.settings.from_root;
    assert_eq!((from_root.state, from_root.workspace.as_deref()), (true, Some("blue")));
    assert_eq!(Link::from_json(&link.to_json()), Ok(link));
}

#[test]
fn the_frozen_file_with_variable_files_still_opens() {
    let link = Link::from_json(include_str!("variable-files.planscope.json")).unwrap();
    let loaded = [Side::After, Side::Before]
        .map(|side| Vec::from_iter(link.workspace.variable_files(side).iter().map(|file| &*file.path)));
    assert_eq!(loaded, [vec!["terraform.tfvars", "envs/a.tfvars", "b.tfvars"], vec!["old.tfvars"]]);
    assert_eq!(Link::from_json(&link.to_json()), Ok(link));
    assert!(!sample().to_json().contains("variable_files"));
}

#[test]
fn the_frozen_file_with_private_inputs_still_opens() {
    let link = Link::from_json(include_str!("private.planscope.json")).unwrap();
    let private = &link.workspace.settings.private;
    let lists = [
        &private.files,
        &private.before_files,
        &private.variables,
        &private.before_variables,
        &private.assumptions,
    ];
    assert_eq!(
        lists.map(|names| Vec::from_iter(names.clone())),
        ["a.tfvars", "b.tfvars", "c", "d", "data.e.f"].map(|it| [it])
    );
    assert_eq!(Link::from_json(&link.to_json()), Ok(link));
}

#[test]
fn the_frozen_file_with_pinned_modules_still_opens() {
    let link = Link::from_json(include_str!("modules.planscope.json")).unwrap();
    let [pin] = &link.workspace.settings.modules[..] else { panic!("{link:?}") };
    assert_eq!((&*pin.source, pin.constraint.as_deref()), ("acme/net/aws", Some("~> 1.0")));
    assert!(pin.calls.contains("net") && pin.before_calls.contains("old"));
    assert_eq!((pin.resolved.version.as_deref(), &*pin.resolved.folder), (Some("1.2.0"), "sub"));
    let commit = "0123456789abcdef0123456789abcdef01234567";
    assert_eq!(pin.resolved.on_github(), Some(("acme/terraform-aws-net", commit)));
    assert_eq!(Link::from_json(&link.to_json()), Ok(link));
}

#[test]
fn the_frozen_file_with_withheld_inputs_still_opens() {
    let mut link = Link::from_json(include_str!("withheld.planscope.json")).unwrap();
    let archive = |function: &str, value: &str| ("app.zip".into(), [(function.into(), value.into())].into());
    let withheld = Withheld {
        variables: ["token".into()].into(),
        files: [archive("filemd5", "aa"), ("key.pem".into(), Digests::new())].into(),
        before_files: [archive("md5(file)", "bb")].into(),
        hashes: [("cc".into(), "dd".into())].into(),
        before_hashes: [("cc".into(), "ee".into())].into(),
    };
    assert_eq!(link.workspace.settings.withheld, withheld);
    assert_eq!(Link::from_fragment(&link.to_fragment().unwrap()).as_ref(), Ok(&link));
    assert!(!sample().to_json().contains("withheld"));

    link.workspace.use_after_as_before();
    assert_eq!(link.workspace.settings.withheld.before_files, withheld.files);
}

#[test]
fn in_a_link_that_knows_no_sides_an_assumption_holds_for_before() {
    let json = r##"{"version":1,"before":[{"path":"a.tf","text":"# old"}],"after":[{"path":"a.tf","text":"# new"}],
        "settings":{"assumptions":{"data.a.b":"{}"}}}"##;
    let settings = Link::from_json(json).unwrap().workspace.settings;
    assert_eq!(settings.before_assumptions, [("data.a.b".into(), Some("{}".into()))].into());
}

#[test]
fn added_fields_and_words_are_ignored() {
    let json = r#"{"version":1,"after":[{"path":"a.tf","text":"","mode":1}],"notes":[],
        "view":{"tab":"player","only":["drift","delete"],"step":3}}"#;
    let link = Link::from_fragment(&fragment_of(json)).unwrap();
    assert_eq!(link.workspace.after, [File::new("a.tf", "")]);
    assert_eq!(link.view, ViewState { only: [Category::Delete].into(), ..ViewState::default() });
}

#[test]
fn a_link_cut_anywhere_is_damaged() {
    let whole = FROZEN.trim();
    for length in "v1.".len()..whole.len() {
        assert_eq!(Link::from_fragment(&whole[..length]), Err(LinkError::Damaged), "cut at {length}");
    }
}

#[test]
fn other_fragments_are_told_apart() {
    assert_eq!(Link::from_fragment("#v2.anything"), Err(LinkError::Newer(2)));
    assert_eq!(Link::from_fragment("#variables.tf"), Err(LinkError::NotALink));
    assert_eq!(Link::from_fragment(""), Err(LinkError::NotALink));
}

#[test]
fn a_link_that_expands_past_the_limit_is_refused() {
    assert_eq!(Link::from_fragment(&fragment_of(&" ".repeat(MAX_JSON_BYTES + 1))), Err(LinkError::TooLarge));
}

#[test]
fn the_digest_depends_on_actions_and_not_on_order_or_no_ops() {
    let plan = digest([("a.b", Action::Create), ("a.c", Action::Delete)]);
    assert_eq!(plan, digest([("a.c", Action::Delete), ("a.d", Action::NoOp), ("a.b", Action::Create)]));
    assert_ne!(plan, digest([("a.b", Action::Update), ("a.c", Action::Delete)]));
}

#[test]
fn the_before_side_is_nothing_a_configuration_or_a_state() {
    let with = |before: &[File]| Workspace { before: before.to_vec(), ..Workspace::default() };
    let files = [File::new("main.tf", "locals {}"), File::new("prod.TFSTATE", "{}")];
    assert_eq!(with(&[File::new("main.tf", " \n")]).prior(), Prior::Nothing);
    assert_eq!(with(&files[..1]).prior(), Prior::Configuration(&files[..1]));
    assert_eq!(with(&files).prior(), Prior::State(&files[1]));
}
