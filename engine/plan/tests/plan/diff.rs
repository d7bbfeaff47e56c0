use planscope_plan::{Action, Diff, DiffAction, DiffShape, Masked, OutputChange, Sensitivity};
use planscope_value::{AssumptionId, Origin, Type, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn diff(before: Value, after: Value) -> Diff {
    OutputChange::new("o".into(), Action::Update, [before, after], None).diff()
}

fn list(letters: &str) -> Value {
    Value::list(Type::String, letters.chars().map(|letter| letter.to_string().into()))
}

/// Each element as its sign and its text.
fn elements(diff: &Diff) -> Vec<String> {
    let (DiffShape::List(parts) | DiffShape::Set(parts)) = &diff.shape else {
        panic!("no sequence: {diff:?}")
    };
    let row = |part: &Diff| {
        let sign = match part.action {
            DiffAction::Created => "+",
            DiffAction::Removed => "-",
            DiffAction::Updated => "~",
            DiffAction::Unchanged => "",
        };
        let DiffShape::String(text) = &part.shape else { return format!("{sign}?") };
        format!("{sign}{text}")
    };
    parts.iter().map(row).collect()
}

#[test]
fn an_insertion_does_not_shift_the_rest_of_a_list() {
    assert_eq!(elements(&diff(list("abcd"), list("xabd"))), ["+x", "a", "b", "-c", "d"]);
}

#[test]
fn a_set_lists_removals_then_additions() {
    let set = |letters| Value::set(Type::String, list(letters).as_elements().unwrap().to_vec());
    assert_eq!(elements(&diff(set("abz"), set("acb"))), ["-z", "+c", "a", "b"]);
}

#[test]
fn a_long_list_of_equal_elements_gains_just_one() {
    let rows = elements(&diff(list(&"a".repeat(5000)), list(&format!("b{}", "a".repeat(5000)))));
    assert_eq!(rows.iter().filter(|row| *row != "a").collect::<Vec<_>>(), ["+b"]);
}

#[test]
fn a_change_of_sensitivity_alone_is_an_update_that_shows_neither_side() {
    let wrapped = |value: Value| Value::object([("key", value)]);
    let DiffShape::Object(entries) = diff(wrapped("s".into()), wrapped(Value::from("s").sensitive())).shape
    else {
        panic!("no object")
    };
    assert_eq!(entries[0].diff.action, DiffAction::Updated);
    let masked = Masked { sensitivity: Sensitivity::Gained, value_changes: false };
    assert_eq!(entries[0].diff.shape, DiffShape::Masked(masked));
}

#[test]
fn an_unknown_keeps_its_origin_and_a_stand_in_its_assumption() {
    let origin = Origin::new("aws_vpc.a", "id");
    let before = Value::from("vpc-1").assuming(AssumptionId(3));
    let DiffShape::Swap { before, after } = diff(before, Value::unknown(Type::String, origin.clone())).shape
    else {
        panic!("no swap")
    };
    assert_eq!(before.assumptions, [AssumptionId(3)]);
    assert_eq!(after.shape, DiffShape::Unknown(origin));
}

fn value_with_secrets() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::NULL),
        "[ab]".prop_map(Value::from),
        "SECRET[ab]?\n?".prop_map(|text| Value::from(text).sensitive()),
        Just(Value::object([("SECRET", Value::from(1))]).ephemeral()),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::tuple),
            prop::collection::btree_map("[xy]", inner, 0..3).prop_map(Value::object),
        ]
    })
}

fn longest_common_length(before: &str, after: &str) -> usize {
    let mut lengths = vec![0; after.len() + 1];
    for old in before.bytes() {
        let previous = lengths.clone();
        for (index, new) in after.bytes().enumerate() {
            lengths[index + 1] =
                (previous[index] + usize::from(old == new)).max(lengths[index]).max(previous[index + 1]);
        }
    }
    lengths[after.len()]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_diff_holds_a_secret(before in value_with_secrets(), after in value_with_secrets()) {
        let everything = format!("{:?}", diff(before, after));
        prop_assert!(!everything.contains("SECRET"), "{}", everything);
    }

    #[test]
    fn a_list_diff_gives_back_both_sides_and_keeps_all_it_can(before in "[a-d]{0,20}", after in "[a-d]{0,20}") {
        let rows = elements(&diff(list(&before), list(&after)));
        let side = |other| rows.iter().filter(|row| !row.starts_with(other)).map(|row| &row[row.len() - 1..]).collect::<String>();
        prop_assert_eq!(&side('+'), &before);
        prop_assert_eq!(&side('-'), &after);
        prop_assert_eq!(rows.iter().filter(|row| row.len() == 1).count(), longest_common_length(&before, &after));
    }
}
