use report::number::*;

#[test]
fn significant_digits() {
    assert_eq!(sig(0.5, 3), "0.500");
    assert_eq!(sig(9.996, 3), "10.0");
    assert_eq!(sig(-1.2345e-7, 3), "-1.23e-7");
    assert_eq!(sig(123_456.7, 3), "123,457");
    assert_eq!(num(2024.0), "2024");
    assert_eq!(num(100.0), "100");
    assert_eq!(num(1.5e-10), "1.5e-10");
    assert_eq!(num(1e20), "1e20");
    assert_eq!(point(&[0.5, 12_345.0]), "(0.5, 12345)");
}

#[test]
fn never_nan_or_minus_zero() {
    for x in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0] {
        for shown in [num(x), sig(x, 3), fixed(x, 2), percent(x), loss(x)] {
            assert!(
                !shown.contains("NaN") && !shown.contains("inf") && !shown.starts_with('-'),
                "{shown}"
            );
        }
    }
    assert_eq!(fixed(-0.001, 2), "0.00");
}

#[test]
fn only_none_and_all_round_to_the_ends() {
    assert_eq!(
        [0.0, 1e-5, 0.125, 0.99999, 1.0].map(percent),
        ["0.0%", "<0.1%", "12.5%", ">99.9%", "100.0%"]
    );
}

#[test]
fn a_loss_at_the_floor_is_a_bound() {
    assert_eq!([0.0, 3e-31, 0.25].map(loss), ["< 1e-28", "< 1e-28", "0.250"]);
}

#[test]
fn counts_and_lists_read_as_english() {
    assert_eq!(
        ["row", "class", "query", "day", "epoch"].map(|noun| count(2, noun)),
        ["2 rows", "2 classes", "2 queries", "2 days", "2 epochs"]
    );
    assert_eq!([count(1, "class"), count(1200, "row")], ["1 class", "1,200 rows"]);
    assert_eq!(list(["a", "b", "c"]), "a, b and c");
}
