//! One real table, saved in many ways, gives one result.

use crate::*;

/// What a model would be given.
#[track_caller]
fn outcome(bytes: impl Into<Vec<u8>>) -> (Vec<Vec<f64>>, Targets) {
    let data = data(bytes, &target("species")).unwrap();
    assert!(data.set_aside().is_empty(), "{:?}", data.set_aside());
    let points = recipe(&data, Scaling::Standard).apply(data.table()).unwrap();
    (rows(&points), data.target().unwrap().values.clone())
}

fn each_cell(separator: &str, change: impl Fn(usize, &str) -> String) -> String {
    let (header, body) = PENGUINS.split_once('\n').unwrap();
    let line = |line: &str| {
        let cells: Vec<_> = line.split(',').enumerate().map(|(at, it)| change(at, it)).collect();
        cells.join(separator) + "\n"
    };
    header.replace(',', separator) + "\n" + &body.lines().map(line).collect::<String>()
}

/// The body masses, which are four digits long, with a mark after their thousands.
fn grouped(column: usize, cell: &str, mark: &str) -> String {
    if column == 5 && cell != "NA" { [&cell[..1], mark, &cell[1..]].concat() } else { cell.into() }
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let under_header = |extra: &str| PENGUINS.replacen('\n', &format!("\n{extra}\n"), 1);
    let (header, body) = PENGUINS.split_once('\n').unwrap();
    let (top, bottom) = body.split_at(body.find("Gentoo").unwrap());
    let german = |at, cell: &str| grouped(at, &cell.replace('.', ","), ".");
    let french = |at, cell: &str| grouped(at, &cell.replace('.', ","), "\u{202f}");
    let with_unit =
        |at, cell: &str| format!("{cell}{}", if at == 2 && cell != "NA" { " mm" } else { "" });
    let forms = [
        ("tabs", PENGUINS.replace(',', "\t")),
        ("semicolons", PENGUINS.replace(',', ";")),
        ("bars", PENGUINS.replace(',', " | ")),
        ("runs of spaces", PENGUINS.replace(',', "   ").replace('\n', "\n  ")),
        ("a space after each comma", PENGUINS.replace(',', ", ")),
        ("German", each_cell(";", german)),
        ("French", each_cell("\t", french)),
        ("Swiss", each_cell(";", |at, cell| grouped(at, cell, "'"))),
        ("quoted thousands", each_cell(",", |at, cell| format!("\"{}\"", grouped(at, cell, ",")))),
        (
            "quoted decimal commas",
            each_cell(",", |_, cell| format!(" \"{}\" ", cell.replace('.', ","))),
        ),
        ("units in cells", each_cell(",", with_unit)),
        ("empty gaps", PENGUINS.replace("NA", "")),
        ("spreadsheet errors", PENGUINS.replace("NA", "#DIV/0!")),
        ("Windows line ends", PENGUINS.replace('\n', "\r\n")),
        ("old Mac line ends", PENGUINS.replace('\n', "\r")),
        ("no last line end", PENGUINS.trim_end().into()),
        ("a byte-order mark", format!("\u{feff}{PENGUINS}")),
        ("a sep line", format!("sep=;\n{}", PENGUINS.replace(',', ";"))),
        ("a title", format!("Penguins, by island\n\n{PENGUINS}")),
        (
            "a padded title",
            format!("Penguins,,,,,,,\nSaved:,2024-01-31,,,,,,\n,,,,,,,\n{PENGUINS}"),
        ),
        (
            "comments",
            format!("# From: the field\n# Rows: 344\n{header}\n{top}# Gentoo next\n{bottom}"),
        ),
        ("group names", format!("Where,,Sizes,,,,Other,\n{PENGUINS}")),
        ("a units row", under_header(",,mm,mm,mm,g,,-")),
        (
            "a row of questions",
            under_header("Which kind?,Where?,How long?,How deep?,And?,Mass?,Sex?,When?"),
        ),
        ("empty rows", format!("{header}\n\n{top},,,,,,,\n  \n{bottom},,,,,,,\n\n")),
        ("empty columns", PENGUINS.lines().map(|line| format!(",{line},,\n")).collect()),
        ("two files joined", format!("{header}\n{top}{header}\n{bottom}")),
        ("a footer", format!("{PENGUINS}Total,,1,2,3,4,,\n,,,,,,,\nSource: the field,,,,,,,\n")),
        ("a code fence", format!("```csv\n{PENGUINS}```\n")),
        ("a full stop", PENGUINS.replacen("Torgersen", "Torgersen.", 1)),
        ("capitals", format!("{}\n{body}", header.to_uppercase())),
        ("slips of case", PENGUINS.replacen("Adelie", " adelie", 2).replacen(",male", ",MALE ", 1)),
    ];
    let clean = outcome(PENGUINS);
    assert_eq!((clean.0.len(), clean.0[0].len()), (344, 3 + 4 + 3 + 1));
    for (name, text) in forms {
        println!("{name}");
        assert!(outcome(text) == clean, "{name} gave another result");
    }
    assert!(outcome(gzip(PENGUINS.as_bytes())) == clean);
}

#[test]
fn accents_survive_every_encoding() {
    let text = "côte;espèce\n1;Adélie\n2;Adélie\n3;Manchot à jugulaire\n";
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let forms: [Vec<u8>; 4] = [
        text.into(),
        text.chars().map(|c| c as u8).collect(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in forms {
        let file = on_disk(&bytes);
        assert_eq!(tables::read_text(file.path(), &Default::default()).unwrap(), text);
        let chunk = tables::Chunks::open(file.path(), &Options::default()).unwrap().next().unwrap();
        for table in [read(bytes), chunk.unwrap()] {
            assert_eq!(table.names(), ["côte", "espèce"]);
            assert_eq!(table.cells(2), ["3", "Manchot à jugulaire"]);
        }
    }
}

#[test]
fn rows_remember_their_lines_and_cells() {
    let table = read("A title\n\nnote,x\n\"two\r\nlines, \"\"quoted\"\"\",1.50\n\n5\" nail, 2\n");
    assert_eq!((table.line(0), table.line(1)), (4, 7));
    assert_eq!(table.cells(0), ["two\r\nlines, \"quoted\"", "1.50"]);
    assert_eq!(table.cells(1), ["5\" nail", "2"]);
    noted(table.notes(), "Skipped line 1");
}

#[test]
fn spaces_then_a_tab_are_all_separators() {
    let table = read("18.0   8   3504.\t\"a long name\"\n15.0   6   ?\t\"another, here\"\n");
    assert_eq!(table.cells(1), ["15.0", "6", "?", "another, here"]);
    assert_eq!(column(&table, 2), [Some(3504.0), None]);
    assert_eq!(read("room\tx\nRoom 12\t5\nRoom 13\t6\n").cells(0), ["Room 12", "5"]);
    assert_eq!(read("x y\n1,5 2,5\n3,5 4,5\n").cells(0), ["1,5", "2,5"]);
    assert_eq!(read("city\nNew York\nParis\nSan Jose\n").width(), 1);
    assert_eq!(read("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n").names(), ["x", "y"]);
}

#[test]
fn a_ragged_row_is_named() {
    let options = Options::default();
    refused(open("a,b,c\n1,2,3\n4,5\n6,7,8\n", &options), &["line 3", "2 cells", "3 columns"]);
    refused(open("a,b,c\n1,2,3\n4,5,5,6\n6,7,8\n", &options), &["line 3", "4 cells", "quotes"]);
    refused(open("a,b,c\n1,2,3\n4,5,6\n7,8", &options), &["line 4", "2 cells"]);
    refused(open("a b c\n1 2 3\n4 6\n7 8 9\n", &options), &["line 3", "Write NA"]);
    refused(open("x,class\n1,5,A\n2,5,B\n3,5,A\n", &options), &["line 2", "3 cells"]);
    // A column of remarks is mostly left off.
    assert_eq!(read("a,b,remark\n1,2\n3,4,odd\n5,6\n").cells(0), ["1", "2", ""]);
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let options = Options::default();
    refused(open("a,b\n1,x\n2,\"y\n3,z\n", &options), &["line 3", "never closed"]);
    refused(open("a,b\n1,x\n2,\"y\n3,\"z\n4,w\n", &options), &["line 3", "never closed"]);
}

#[test]
fn other_files_are_called_what_they_are() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b"(1,500) rent\n(2,600) tax\n", "a point or a loss"),
        (b"+1 1:0.5 3:1\n-1 2:0.2 4:1\n", "LIBSVM"),
        (b"a,b\n", "no rows"),
        (b"[{\"a\": 1}]", "JSON"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (b"a\0,\0b\0\n\x001\0,\x002\0\n\0", "UTF-16"),
        (&gzip(PENGUINS.as_bytes())[..900], "cut short"),
    ];
    for (bytes, what) in cases {
        refused(open(bytes, &Options::default()), &[what]);
    }
    refused(Table::open("no/such.csv", &Options::default()), &["no/such.csv", "no such file"]);
}

#[test]
fn messages_hold_no_control_characters() {
    let text = lines("x,y", 30, |row| format!("{row}.5,A")) + "\u{1b}[2Jred,B\n";
    refused(data(text, &Choices::default()), &["\\u{1b}[2Jred"]);
}

/// A long file is cut up for the cores, and most cuts here fall inside a quoted cell.
#[test]
fn line_breaks_in_cells_survive_wherever_a_long_file_is_cut() {
    let remark = |row: usize| "a\n1,2\n".repeat(row % 40) + "z";
    let text = lines("x,remark", 40_000, |row| format!("{row},\"{}\"", remark(row)));
    let table = read(text.clone());
    assert_eq!(table.rows(), 40_000);
    let mut line = 2;
    for row in 0..table.rows() {
        assert_eq!((table.line(row), table.cell(row, 1)), (line, remark(row)));
        line += 1 + 2 * (row % 40);
    }
    refused(open(text + "1,\"open\n", &Options::default()), &[&format!("line {line}")]);
}
