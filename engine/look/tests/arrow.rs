use planscope_look::Arrow;
use planscope_protocol::Point;

#[test]
fn an_arrow_ends_in_a_head_that_points_along_it() {
    let arrow =
        Arrow::along(&[(0.0, 0.0), (20.0, 0.0), (20.0, 10.0), (47.0, 10.0)].map(|(x, y)| Point { x, y }));
    assert_eq!(arrow.line, "M0.0 0.0C20.0 0.0 20.0 10.0 40.0 10.0");
    assert_eq!(arrow.head, "M47.0 10.0L40.0 6.2L40.0 13.8Z");
}

#[test]
fn points_are_rounded_to_tenths_on_both_sides_of_zero() {
    let points = [(-0.26, -0.04), (-12.96, 9.96), (0.25, 31_165.0), (7.25, 31_165.0)];
    let arrow = Arrow::along(&points.map(|(x, y)| Point { x, y }));
    assert_eq!(arrow.line, "M-0.3 0.0C-13.0 10.0 0.2 31165.0 0.2 31165.0");
}
