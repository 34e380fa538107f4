//! Which column is the target, which are features, and which are set aside.

use crate::*;
use rand::{SeedableRng, seq::SliceRandom};
use tables::Task;

/// Why a column with these values is set aside from beside a plain feature, or nothing.
fn reason(name: &str, count: usize, value: impl Fn(usize) -> String) -> String {
    let row = |row: usize| format!("{},{}.5,{}", value(row), row % 7, ["A", "B"][row % 2]);
    let header = if name == "no header" { String::new() } else { format!("{name},size,class") };
    let data = data(lines(&header, count, row), &target("3")).unwrap();
    data.set_aside().first().map_or(String::new(), |it| it.reason.clone())
}

#[test]
fn columns_that_mislead_are_set_aside() {
    type Case = (&'static str, usize, fn(usize) -> String, &'static str);
    let cases: [Case; 19] = [
        ("PassengerId", 6, |row| (row + 1).to_string(), "row numbers"),
        ("", 6, |row| (row * 3 + 999).to_string(), "row numbers"),
        ("X", 60, |row| (row * 7 % 60).to_string(), "row numbers"),
        ("patient_id", 60, |row| (row / 3 * 17).to_string(), "ids"),
        ("Sample Number", 60, |row| (row % 30 + 1).to_string(), "ids"),
        ("no header", 60, |row| (1_000_025 + row % 57 * 2_917).to_string(), "ids"),
        ("Zip code", 60, |row| format!("0{}", 2100 + row % 9), "codes"),
        ("when", 60, |row| format!("{}/{}/2024", row % 28 + 1, row % 12 + 1), "dates"),
        ("when", 60, |row| format!("{} Jan 2024", row % 3 + 1), "dates"),
        ("when", 60, |row| format!("2024-01-31T10:{row:02}:00Z"), "dates"),
        ("Date Egg", 60, |row| (39_397 + row % 9).to_string(), "dates"),
        ("who", 60, |row| format!("Person {}", row % 45), "free text"),
        ("city", 3000, |row| format!("C{}", row % 300), "300 categories"),
        ("ticket", 60, |row| format!("{}{row}", ["", "", "", "PC "][row % 4]), "such as \"PC 11\""),
        ("area", 60, |row| format!("{:05}", 501 + row % 9 * 9000), "codes"),
        ("Day", 14, |row| (row + 1).to_string(), "row numbers"),
        ("same", 60, |_| "0.1".into(), "constant"),
        ("rare", 60, |row| if row % 9 == 0 { row.to_string() } else { "".into() }, "nearly empty"),
        ("none", 60, |_| "NA".into(), "empty"),
    ];
    for (name, count, value, expected) in cases {
        let found = reason(name, count, value);
        assert!(found.contains(expected), "{name}: {found:?}");
    }
}

#[test]
fn features_that_look_like_them_are_kept() {
    type Case = (&'static str, usize, fn(usize) -> String);
    let cases: [Case; 13] = [
        ("x1", 14, |row| (row + 1).to_string()),
        ("year", 60, |row| (1960 + row).to_string()),
        ("age", 60, |row| (18 + row).to_string()),
        ("weight", 60, |row| (1600 + row * 37).to_string()),
        ("population", 60, |row| (1_000_025 + row * 2_917).to_string()),
        ("no header", 60, |row| (150_000 + row * 2_500).to_string()),
        ("number of rooms", 60, |row| (row % 6).to_string()),
        ("paid", 60, |row| (row % 2).to_string()),
        ("tiny", 3, |row| format!("{row}.5e-12")),
        ("member", 60, |row| ["TRUE", "FALSE"][row % 2].into()),
        ("ticked", 60, |row| ["x", ""][row % 2].into()),
        ("children", 60, |row| ["0", "1", "2", "3+"][row % 4].into()),
        ("ages", 60, |row| ["10-19", "20-29", "30-39"][row % 3].into()),
    ];
    for (name, count, value) in cases {
        assert_eq!(reason(name, count, value), "", "{name}");
    }
    let only = data(lines("x,y", 40, |row| format!("{row},{}.5", row * row)), &Choices::default());
    assert_eq!(only.unwrap().feature_names(), ["x"]);
}

#[test]
fn use_and_drop_override() {
    let text = "id,a,b,y\n1,5,7,A\n2,6,9,B\n";
    let names = |features: &[&str], drop: &[&str]| {
        let list = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        let choices = Choices { features: list(features), drop: list(drop), ..target("y") };
        data(text, &choices).map(|data| data.feature_names())
    };
    assert_eq!(names(&["B", "1"], &[]).unwrap(), ["b", "id"]);
    assert_eq!(names(&[], &["a"]).unwrap(), ["b"]);
    refused(names(&["a", "y"], &[]), &["is the target"]);
    refused(names(&["a"], &["a"]), &["no column is left"]);
}

#[test]
fn the_target_is_taken_only_where_it_is_plain() {
    let found = |text: &str, need| {
        let data = data(text.replace('|', "\n"), &Choices { need, ..Choices::default() });
        data.map(|data| data.target().map(|target| target.name.clone()))
    };
    assert_eq!(found("a,Label|1,2|3,4", Need::Target).unwrap().unwrap(), "Label");
    assert_eq!(found("1,2,ash|3,4,ash|5,6,elm", Need::Target).unwrap().unwrap(), "column 3");
    assert_eq!(found("x,y|1,2|3,4", Need::TargetIfPlain).unwrap().unwrap(), "y");
    assert_eq!(found("x,kind,by|1,a,me|3,a,me|4,b,me", Need::Target).unwrap().unwrap(), "kind");
    assert_eq!(found("x,y|1,2|3,4", Need::NoTarget).unwrap(), None);
    assert_eq!(found("x,kind|1,a|3,a|4,b", Need::NoTarget).unwrap().unwrap(), "kind");
    assert_eq!(found(PENGUINS, Need::TargetIfPlain).unwrap(), None);
    refused(
        found(PENGUINS, Need::Target),
        &["--target", "\"species\" (3 classes)", "\"body_mass_g\""],
    );
    refused(found("c,d|a,u|a,v|b,u", Need::Target), &["--target"]);
}

#[test]
fn the_task_follows_the_target() {
    let task = |value: fn(usize) -> String| {
        let text = lines("x,y", 100, |row| format!("{row}.5,{}", value(row)));
        data(text, &Choices::default()).map(|data| data.target().unwrap().task)
    };
    assert_eq!(task(|row| (row % 20).to_string()).unwrap(), Task::Classify);
    assert_eq!(task(|row| (row % 21 * 2).to_string()).unwrap(), Task::Regress);
    assert_eq!(task(|row| format!("{}.5", row % 2)).unwrap(), Task::Regress);
    refused(task(|row| (row % 21 + 1).to_string()), &["21", "--task"]);
    refused(
        task(|row| if row % 5 == 4 { "high".into() } else { format!("{row}.5") }),
        &["line 6", "high"],
    );
    let amounts = Choices { task: Some(Task::Regress), ..Choices::default() };
    refused(data("x,y\n1,A\n2,B\n", &amounts), &["line 2", "\"A\" is not a number"]);
}

#[test]
fn long_class_numbers_stay_apart() {
    let data = data("x,y\n1,9007199254740993\n2,9007199254740992\n", &Choices::default()).unwrap();
    assert_eq!(labels(&data.target().unwrap().values), ["9007199254740993", "9007199254740992"]);
}

#[test]
fn rows_with_no_target_are_counted() {
    let data = data("x,y\n1,1\n2,?\n3,1.0\n4,0\n", &Choices::default()).unwrap();
    assert_eq!(
        (data.rows(), labels(&data.target().unwrap().values)),
        (&[0, 2, 3][..], vec!["1", "1", "0"])
    );
    noted(data.notes(), "1 row with no target");
}

#[test]
fn rare_spellings_join_and_common_ones_stay_apart() {
    let classes = ["hid", "hId", "café", "cafe\u{301} ", "yes", "yes"];
    let text =
        lines("x,y", 30, |row| format!("{row}.5,{}", classes[row % 6])) + "1,YES\n2,ｙｅｓ\n";
    let data = data(text, &Choices::default()).unwrap();
    let found = labels(&data.target().unwrap().values);
    assert_eq!(found[24..], ["hid", "hId", "café", "café", "yes", "yes", "yes", "yes"]);
    noted(data.notes(), "\"YES\" to \"yes\"");
    noted(data.notes(), "\"hId\" (5 rows) and \"hid\" (5 rows)");

    let (rows, targets) = data.targets_in(&read("Y,x\nCAFÉ,1\n,2\nnew,3\nhId,4\n"), None).unwrap();
    assert_eq!((rows, labels(&targets)), (vec![0, 2, 3], vec!["café", "new", "hId"]));
}

#[test]
fn no_order_of_rows_or_columns_changes_a_point() {
    let numbered = |(row, line): (usize, &str)| {
        let first = if row == 0 { "n".into() } else { row.to_string() };
        format!("{first},{line}").split(',').map(String::from).collect()
    };
    let cells: Vec<Vec<String>> = PENGUINS.lines().enumerate().map(numbered).collect();
    let outcome = |seed| {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let (mut rows, mut columns) = (Vec::from_iter(0..cells.len()), Vec::from_iter(0..9));
        rows[1..].shuffle(&mut random);
        columns.shuffle(&mut random);
        let line = |&row: &usize| {
            columns.iter().map(|&it| &*cells[row][it]).collect::<Vec<_>>().join(",") + "\n"
        };
        let data = data(rows.iter().map(line).collect::<String>(), &target("species")).unwrap();
        assert_eq!(data.set_aside()[0].name, "n");
        let recipe = recipe(&data, Scaling::Standard);
        let points = recipe.apply(&read(PENGUINS)).unwrap();
        let named = recipe.coordinate_names().into_iter().enumerate();
        let values = |at: usize| points.iter().map(|point| point[at]).collect::<Vec<_>>();
        named.map(|(at, name)| (name, values(at))).collect::<std::collections::BTreeMap<_, _>>()
    };
    let first = outcome(0);
    assert!((1..30).all(|seed| outcome(seed) == first));
}

#[test]
fn a_last_column_called_y_is_not_taken_over_one_called_class() {
    let text = "Class,x,y\nneg,1,5\nneg,2,6\nneg,7,2\npos,2,7\npos,3,8\npos,5,1\n";
    let error = data(text, &Choices::default()).expect_err("it asks").to_string();
    assert!(error.contains("--target") && error.contains("\"Class\" (2 classes)"), "{error}");
}

#[test]
fn gaps_are_counted_in_the_rows_that_are_learnt_from() {
    let text = "a,b,class\n1.5,2.5,x\n?,?,\n?,?,y\n3.5,?,x\n4.5,1.5,y\n2.5,3.5,y\n";
    let data = data(text, &Choices::default()).unwrap();
    noted(data.notes(), "median: 1 in \"a\" and 2 in \"b\".");
    noted(data.notes(), "a gap in every feature, yet count: 4.");
}
