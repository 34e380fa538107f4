//! Which rows are names, which are data, and which are neither.

use crate::*;

#[test]
fn headers_are_told_from_data() {
    let cases: [(&str, Option<&str>, usize); 36] = [
        ("Homework 3|class x y|neg 1 5|neg 2 6|pos 2 7|pos 3 8", Some("class,x,y"), 4),
        ("Homework,3|x1,x2,class|1,5,neg|2,6,neg|2,7,pos|3,8,pos", Some("x1,x2,class"), 4),
        ("Week 2|Sheet 1|a b c|1 5 2|2 6 1|2 7 4|3 8 9|4 4 4", Some("a,b,c"), 5),
        ("5.1,3.5,setosa|4.9,3.0,setosa", None, 2),
        ("1,2|3,4|5,6", None, 3),
        ("cat|dog|dog|cat", None, 4),
        ("Ann,,,,A|Bob,1,2,3,B|Cy,2,3,4,B", None, 3),
        ("A,1,2,3,4,5|B,3,2,1,4,4|C,1,1,1,1,1", None, 3),
        ("My nice data|x1 x2 class|1 2 A|2 3 B", Some("x1,x2,class"), 2),
        ("A longer title than that|x1 x2 class|1 2 A|2 3 B", Some("x1,x2,class"), 2),
        ("leaf length  leaf width|1.5  2|2.5  3", Some("leaf length,leaf width"), 2),
        ("400,730,class|1,2,A|2,3,B", Some("400,730,class"), 2),
        ("yes,no,class|yes,no,A|no,no,B", Some("yes,no,class"), 2),
        ("a,b|missing,missing|1,2|3,4|5,6", Some("a,b"), 4),
        ("0,1,2|1,2,3|2,3,4", None, 3),
        ("1,2,3,A|4,5,6,B|7,8,9,B", None, 3),
        ("?,1,A|2,3,A|4,5,B", None, 3),
        ("red,round,A|red,long,B|green,round,A", None, 3),
        ("1.5,2", None, 1),
        ("A,1|B,2|C,3", None, 3),
        ("2024-01-31,1|2024-02-01,2", None, 2),
        ("x|1700000003", Some("x"), 1),
        ("x,y|1,zebra|4,ant", Some("x,y"), 2),
        ("colour,y|red,A|green,B", Some("colour,y"), 2),
        ("note,Colour|hi, Blue ", Some("note,Colour"), 1),
        ("x,y|NA,A|NA,A|1,B|2,B", Some("x,y"), 4),
        ("m,g|1,2|3,4", Some("m,g"), 2),
        ("x,y|cm,kg|1,2|3,4", Some("x,y"), 2),
        ("0,1,2|0.5,1.5,2.5|1.5,0.5,3.5", Some("0,1,2"), 2),
        ("0,1,label|0.5,1.5,1|1.5,0.5,0|1.5,0.5,0", Some("0,1,label"), 3),
        ("country,2019,2020|Chad,5,6|Peru,7,8", Some("country,2019,2020"), 2),
        (",x|0,1.5|1,2.5", Some(",x"), 2),
        ("#,x|1,1.5|2,2.5", Some("#,x"), 2),
        ("# x y|1 2|3 4", Some("x,y"), 2),
        ("# made: today|1 2|3 4", None, 2),
        ("\"x\" \"y\"|\"1\" 1.5 2|\"2\" 2.5 3", Some(",x,y"), 2),
    ];
    for (text, header, rows) in cases {
        let table = read(text.replace('|', "\n"));
        let found = table.header().map(|names| names.join(","));
        assert_eq!((found.as_deref(), table.rows()), (header, rows), "{text}");
    }
}

#[test]
fn the_user_can_say() {
    let with = |header| Options { header: Some(header), ..Options::default() };
    assert_eq!(open("1,5\n3,4\n", &with(true)).unwrap().names(), ["1", "5"]);
    assert_eq!(open("red,A\nblue,B\n", &with(false)).unwrap().rows(), 2);
    let known = Options { known_names: vec!["400".into(), "730".into()], ..Options::default() };
    assert_eq!(open("730,400\n3,4\n", &known).unwrap().rows(), 1);
    let colons = Options { separator: Some(':'), ..Options::default() };
    assert_eq!(open("a:b\n1:2\n", &colons).unwrap().names(), ["a", "b"]);
}

#[test]
fn a_bad_first_row_is_not_taken_for_units() {
    for first in ["about 7,A", "m,A", "about 7,C"] {
        let text =
            lines(&format!("x,y\n{first}"), 20, |row| format!("{row}.5,{}", ["A", "B"][row % 2]));
        refused(data(text, &Choices::default()), &["line 2", "not a number"]);
    }
}

#[test]
fn a_last_row_of_data_is_not_taken_for_a_footer() {
    for last in ["average,3,4", "good,,", "Zed,,", "Max,3,4", "total recall,1,2"] {
        assert_eq!(read(format!("grade,a,b\ngood,1,2\npoor,2,3\n{last}\n")).rows(), 3, "{last}");
    }
    let table = read("grade,a,b\ngood,1,2\npoor,2,3\nTotal,3,5\n");
    assert_eq!(table.rows(), 2);
    noted(table.notes(), "Skipped line 4");
    assert_eq!(
        read(lines("who,a", 30, |row| format!("P{row},{row}")) + "Mean,5\nSD,2\nMax,9\n").rows(),
        30
    );
    assert_eq!(
        read(lines("#", 300, |row| format!("# note {row}")) + "x,y\n1,2\n").names(),
        ["x", "y"]
    );
    assert_eq!(read("colour,x\n#ff0000,1\n#00ff00,2\n#0000ff,3\n").rows(), 3);
}

#[test]
fn blank_and_repeated_names_are_made_different() {
    let table = read("x,,x,X,x (2)\n1,2,3,4,5\n");
    assert_eq!(table.names(), ["x", "column 2", "x (2)", "X", "x (2) (2)"]);
    assert_eq!(table.header().unwrap(), ["x", "", "x", "X", "x (2)"]);
    assert_eq!((table.find("x").unwrap(), table.find("X").unwrap()), (0, 3));
}

#[test]
fn columns_are_found_by_name_or_number() {
    let table = read(PENGUINS);
    for wanted in ["body_mass_g", " BODY_MASS_G", "Body Mass (g)", "6"] {
        assert_eq!(table.find(wanted).unwrap(), 5);
    }
    refused(table.find("speceis"), &["speceis", "Did you mean \"species\""]);
    refused(table.find("9"), &["no column", "\"island\""]);
    refused(read("1,2\n3,4\n").find("0"), &["no header", "from 1"]);
}

#[test]
fn points_are_read_as_textbooks_print_them() {
    let spellings = [
        "(1, 5) -|(2, 6.5) +",
        "(1,5),-|(2,6.5),+",
        "((1, 5), -)|((2, 6.5), +)",
        "Exercise 3|( 1, 5 ) -,|( 2, 6.5 ) +,",
        "x y class|(1, 5) -|(2, 6.5) +",
    ];
    for text in spellings {
        let table = read(text.replace('|', "\n"));
        assert_eq!(
            [table.cells(0), table.cells(1)],
            [["1", "5", "-"], ["2", "6.5", "+"]],
            "{text}"
        );
    }
    assert_eq!(read("A (1, 5) neg\nB (2, 6) pos\nC (3, 7) pos\n").cells(2), ["C", "3", "7", "pos"]);
}

#[test]
fn near_misses_of_points_are_refused_with_their_cause() {
    let cases = [
        ("1,5 -|2,6 +", "both a comma and a space"),
        ("x y class|1,5 -|2,6 +", "both a comma and a space"),
        ("Exercise 3|1,5,3 m|2,7,3 f", "both a comma and a space"),
        ("(1, 5) class A|(2, 7) class B", "more around it"),
        ("(1, 5): neg|(2, 7): pos", "more around it"),
        ("1) (1, 5) neg|2) (2, 7) pos", "more around it"),
        ("name point class|A (1, 5) neg|B (2, 7) pos", "Name each coordinate"),
        ("profit|(1,5)|(2,25)|3,1|(0,75)", "a point or a loss"),
    ];
    for (text, cause) in cases {
        refused(open(text.replace('|', "\n"), &Options::default()), &[cause]);
    }
}

#[test]
fn tables_that_only_resemble_points_stay_as_they_are() {
    let first_row = |text: &str| read(text.replace('|', "\n")).cells(0);
    assert_eq!(first_row("x class|1,5 a|2,6 b"), ["1,5", "a"]);
    assert_eq!(first_row("city\tplace\tn|A\t(40.7, -74.0)\t2|B\t(1, 5)\t3")[1], "(40.7, -74.0)");
    let flats = Table::from_bytes("t.csv", "1,5,2 BHK\n2,7,1 RK\n".into(), &Options::default());
    assert_eq!(flats.unwrap().cells(0), ["1", "5", "2 BHK"]);
    assert_eq!(first_row("id,size|1,2 rooms|2,3 rooms"), ["1", "2 rooms"]);
    assert_eq!(first_row("id,place|1,\"(1,5)\"|2,\"(2,6)\""), ["1", "(1,5)"]);
    assert_eq!(column(&read("gain;kind\n(1,5);a\n(2,6);b\n"), 0), [Some(-1.5), Some(-2.6)]);
    assert_eq!(column(&read("(1,5)\ta\n(2,6)\tb\n"), 0), [Some(-1.5), Some(-2.6)]);
}

#[test]
fn a_preamble_may_be_longer_than_the_table() {
    let preamble = lines("Trees of the north wood", 20, |row| format!("Note {}", "i".repeat(row)));
    let table = read(preamble + "x,y,class\n1,5,a\n2,6,b\n3,7,a\n");
    assert_eq!((table.names().join(","), table.rows()), ("x,y,class".into(), 3));
}
