//! ARFF, against Weka's description of it.

use crate::*;

pub const TREES: &str = "% trees\n@RELATION 't t'\n\n@attribute 'leaf size' REAL % in cm\n\
    @ATTRIBUTE\tnote\tstring\n@attribute seen date \"yyyy-MM-dd\"\n\
    @attribute kind{ oak, 'elm, red', NA }\n@data\n\
    1.5,'it\\'s 5%',2024-01-31,NA\n% between\n8.5 , \"a\\nb\" , ? , \"elm, red\" % after\n\
    ?\tx\t?\toak, {1}\n4.4 y ? ?\n{0 2, 3 'elm, red'}\n{}\n";

#[test]
fn dense_and_sparse_rows() {
    let table = read(TREES);
    assert_eq!(table.names(), ["leaf size", "note", "seen", "kind"]);
    assert_eq!(column(&table, 0), [Some(1.5), Some(8.5), None, Some(4.4), Some(2.0), Some(0.0)]);
    assert_eq!((table.cell(0, 1), table.cell(1, 1)), ("it's 5%".into(), "a\nb".into()));
    assert_eq!((0..6).map(|row| table.line(row)).collect::<Vec<_>>(), [9, 11, 12, 13, 14, 15]);

    let data = Dataset::new(table, &Choices::default()).unwrap();
    assert_eq!(data.rows(), [0, 1, 2, 4, 5]);
    // A declared NA is a class, and a sparse row's missing class is the first.
    assert_eq!(
        labels(&data.target().unwrap().values),
        ["NA", "elm, red", "oak", "elm, red", "oak"]
    );
}

#[test]
fn declared_values_are_categories_and_stay_apart() {
    let head = "@relation v\n@attribute speaker {1,2,3}\n@attribute vowel {hid,hId}\n@data";
    let data = data(
        lines(head, 20, |row| format!("{},hid", row % 3 + 1)) + "1,hId\n",
        &Choices::default(),
    )
    .unwrap();
    assert_eq!(labels(&data.target().unwrap().values)[19..], ["hid", "hId"]);
    assert_eq!(
        recipe(&data, Scaling::None).coordinate_names(),
        ["speaker = 1", "speaker = 2", "speaker = 3"]
    );
}

#[test]
fn faults_name_their_line() {
    let head = "@relation t\n@attribute x numeric\n@attribute y {a,b}\n@data\n1,a\n";
    let cases = [
        ("1,c", "\"c\" is not among"),
        ("1", "1 value"),
        ("1,a,2", "3 values"),
        ("1,'a", "never closed"),
        ("1,a,{5}", "weight"),
        ("{4000000000000 1}", "0 to 1"),
        ("{0 1, 0 2}", "twice"),
        ("{0 1", "sparse"),
        ("one,a", "not a number"),
    ];
    for (row, problem) in cases {
        refused(data(format!("{head}{row}\n"), &Choices::default()), &["line 6", problem]);
    }
    let options = Options::default();
    refused(open("@relation t\n@attribute bag relational\n", &options), &["line 2", "relational"]);
    refused(open("@relation t\n@attribute x real\n", &options), &["no @data"]);
}
