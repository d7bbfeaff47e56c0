use planscope_value::{Digits, Number};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Checks the printing against Rust's standard library.
    #[test]
    fn floats_print_as_rust_prints_them(float in 1e-12..1e12f64, places in 0..20usize) {
        let number = Number::from_f64(float).unwrap();
        prop_assert_eq!(number.to_string().parse::<f64>().unwrap(), float);
        prop_assert_eq!(number.to_string().len(), float.to_string().len());
        let rounded = number.decimal(Digits::AfterPoint(places)).unwrap().plain(Some(places));
        prop_assert_eq!(rounded, format!("{float:.places$}"));
    }

    #[test]
    fn a_quotient_reads_back_from_its_text(a: i64, b in 1..i64::MAX) {
        let parse = |whole: i64| Number::parse(&whole.to_string()).unwrap();
        let quotient = parse(a).divided_by(&parse(b)).unwrap();
        prop_assert!(Number::parse(&quotient.to_string()).unwrap().compare(&quotient).is_eq());
    }

    #[test]
    fn whole_numbers_do_not_overflow(a: i64, b: i64) {
        let product = Number::from(a).times(&b.into()).unwrap();
        prop_assert_eq!(product.to_radix(10), Some((i128::from(a) * i128::from(b)).to_string()));
    }
}

#[test]
fn json_text_keeps_every_digit() {
    let text = "1000000000000000000000000000001";
    assert_eq!(serde_json::to_string(&Number::parse(text)).unwrap(), text);
}
