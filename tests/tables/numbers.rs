//! Numbers as people write them, and the forms that cannot be told apart.

use crate::*;
use rand::{RngExt, SeedableRng};
use tables::Decimal;

fn with(decimal: Decimal) -> Options {
    Options {
        decimal: Some(decimal),
        header: Some(true),
        separator: Some('|'),
        ..Options::default()
    }
}

fn one(cell: &str, decimal: Decimal) -> Option<f64> {
    open(format!("x|y\n{cell}|1\n"), &with(decimal)).unwrap().numbers(0).ok().map(|it| it[0])
}

#[test]
fn numbers_are_read_as_written() {
    let numbers = [
        (".28", 0.28),
        ("3504.", 3504.0),
        ("+1.5E+3", 1500.0),
        ("1,234,567.5", 1234567.5),
        ("12,34,567", 1234567.0),
        ("1 234.5", 1234.5),
        ("$1,200", 1200.0),
        ("-$5.25", -5.25),
        ("$-5.25", -5.25),
        ("($40)", -40.0),
        ("40.5-", -40.5),
        ("\u{2212}3", -3.0),
        ("12.5 %", 12.5),
        ("7 €", 7.0),
        ("48 ℃", 48.0),
        ("３９", 39.0),
        ("12 m²", 12.0),
    ];
    for (cell, value) in numbers {
        assert_eq!(one(cell, Decimal::Point), Some(value), "{cell}");
        let swapped: String = cell
            .chars()
            .map(|c| match c {
                '.' => ',',
                ',' => '.',
                _ => c,
            })
            .collect();
        if cell != "12,34,567" {
            assert_eq!(one(&swapped, Decimal::Comma), Some(value), "{swapped}");
        }
    }
    let others = [
        "1st", "5k", "1,5", "12,34", "0,123", "1.2.3", "1-2", "--1", "<5", "1e", "0x1F", "-", ".",
        "2²", "1½",
    ];
    for cell in others {
        assert_eq!(one(cell, Decimal::Point), None, "{cell}");
    }
}

#[test]
fn floats_come_back_to_the_bit() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut draw = |_| (random.random::<f64>() - 0.5) * 10f64.powi(random.random_range(-40..40));
    // Enough rows for several threads to share.
    let values: Vec<f64> = (0..40_000).map(&mut draw).collect();
    let text = lines("a;b", values.len(), |row| format!("{0};{0:e}", values[row]));
    for table in [read(text.replace('.', ",")), read(text)] {
        assert!(*table.numbers(0).unwrap() == values && *table.numbers(1).unwrap() == values);
    }
}

#[test]
fn an_ambiguous_mark_is_asked_about() {
    let options = Options::default();
    refused(open("a;b\n1.234;5\n950;6\n", &options), &["line 2", "\"a\"", "1.234", "--decimal"]);
    refused(open("a,b\n7,5\n\"1,234\",6\n", &options), &["line 3", "1,234", "--decimal"]);
    refused(open("x\n1,5\n2,5\n3\n", &options), &["1,5", "--decimal comma", "--separator"]);
    refused(open("a;b\n1.5;2,5\n2.5;3,5\n", &options), &["2,5", "1.5", "--decimal"]);
    for (decimal, value) in [(Decimal::Point, 1.234), (Decimal::Comma, 1234.0)] {
        assert_eq!(one("1.234", decimal), Some(value));
    }
    let comma = Options { decimal: Some(Decimal::Comma), ..options };
    assert_eq!(column(&open("x\n1,5\n3\n", &comma).unwrap(), 0), [Some(1.5), Some(3.0)]);
}

#[test]
fn one_plain_number_settles_the_file() {
    assert_eq!(column(&read("a;b\n1.234;0,5\n"), 0), [Some(1234.0)]);
    assert_eq!(column(&read("a;b\n1.234;0.125\n"), 0), [Some(1.234)]);
    assert_eq!(column(&read("a,b\n1.234,5\n"), 0), [Some(1.234)]);
    assert_eq!(column(&read("a,b\n\"$47,000\",5\n"), 0), [Some(47000.0)]);
    let late = lines("a;b", 50_000, |_| "1.234;7".into()) + "2;7,5\n";
    assert_eq!(column(&read(late), 0)[0], Some(1234.0));
}

#[test]
fn a_stray_cell_is_named_only_if_its_column_is_used() {
    let with =
        |cell: &str| lines("x,z,y", 20, |row| format!("{row}.5,{},A", row % 3)) + cell + ",1,B\n";
    for (cell, problem) in [
        ("about 7", "not a number"),
        ("inf", "too large"),
        ("1e999", "too large"),
        ("\"1,5\"", "decimal"),
    ] {
        let parts = ["t, line 22", "column \"x\"", cell, problem, "--drop"];
        refused(data(with(cell), &Choices::default()), &parts);
        let without = Choices { drop: vec!["x".into()], ..Choices::default() };
        assert_eq!(data(with(cell), &without).unwrap().feature_names(), ["z"]);
    }
}

#[test]
fn amounts_with_a_word_for_unknown_are_not_lost() {
    let amount = |row: usize| if row % 4 == 3 { "-".into() } else { format!("{row}.5") };
    let text = lines("x,z,y", 40, |row| format!("{},{},A", amount(row), row % 3));
    refused(data(text, &Choices::default()), &["line 5", "\"-\" is not a number"]);
    refused(data("x,y\n1,A\n2,B\n3O,A\n4,B\n", &Choices::default()), &["line 4", "3O"]);
}

#[test]
fn units_must_agree() {
    refused(read("w,y\n5 kg,A\n7 lb,B\n").numbers(0), &["line 3", "7 lb", "kg"]);
    refused(read("p,y\n5%,A\n0,A\n0.07,B\n").numbers(0), &["line 4", "0.07", "%"]);
    let table = read("p,y\n$5,A\n7,B\n");
    assert_eq!(column(&table, 0), [Some(5.0), Some(7.0)]);
    noted(table.notes(), "\"$\" in \"p\"");
}

#[test]
fn a_summary_counts_each_number_once() {
    let rows: String = (0..5000).map(|row| format!("{},a\n", row * 7 % 1200 - 600)).collect();
    let summary = crate::read(format!("x,class\n{rows}NA,a\n-0,a\n")).summary(0);
    assert_eq!(
        (summary.distinct, summary.gaps, summary.range),
        (Some(1200), 1, Some((-600.0, 599.0)))
    );
    let counted = |rows: usize| {
        let numbers: String = (0..rows).map(|row| format!("{row}.5\n")).collect();
        crate::read(format!("x\n{numbers}")).summary(0).distinct
    };
    assert_eq!((counted(10_000), counted(10_001)), (Some(10_000), None));
}

#[test]
fn rows_are_surely_distinct_only_if_columns_without_gaps_show_it() {
    let table = crate::read("a,b,c\n0,2.5,1\n-0,3.5,NA\n1,2.5,3\n1,3.5,2\n");
    assert!(table.surely_distinct(&[0, 1]));
    // The gap in c takes the median, 2, and then matches the last row.
    assert!([&[0][..], &[1], &[2], &[1, 2]].iter().all(|columns| !table.surely_distinct(columns)));
}

#[test]
fn numbers_of_every_length_are_rounded_as_the_standard_library_rounds_them() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut digits = |count: usize| -> String {
        (0..count).map(|_| char::from(random.random_range(b'0'..=b'9'))).collect()
    };
    let cell = |at: usize| {
        let (whole, fraction) = (digits(1 + at / 2 % 11), ".".to_owned() + &digits(at / 22 % 19));
        let ending =
            [&*fraction, "", &fraction, &format!("{fraction}e-3"), "E2"][at % 5].to_owned();
        format!("{}{whole}{ending}", ["", "-"][at % 2])
    };
    let cells: Vec<String> = (0..20_000).map(cell).collect();
    let expected: Vec<_> = cells.iter().map(|cell| cell.parse::<f64>().ok()).collect();
    let text = format!("x;y\n{};0\n", cells.join(";0\n"));
    assert_eq!(column(&read(text.clone()), 0), expected);
    assert_eq!(column(&read(text.replace('.', ",")), 0), expected);
}
