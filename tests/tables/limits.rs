//! Files past the limits are refused before they cost much.

use crate::*;
use tables::{Chunks, Limits};

fn within(limits: Limits) -> Options {
    Options { limits, ..Options::default() }
}

#[test]
fn an_array_that_claims_a_terabyte() {
    for shape in
        ["(137438953472, 1)", "(1, 137438953472)", "(18446744073709551615, 18446744073709551615)"]
    {
        let bytes = npy::npy("'<f8'", false, shape, &[0; 64]);
        refused(Table::open(on_disk(&bytes).path(), &Options::default()), &["claims", "64 bytes"]);
        refused(open(gzip(&bytes), &Options::default()), &["limit"]);
    }
}

#[test]
fn files_that_unpack_without_end() {
    // Gzip files can be joined end to end, so a gigabyte takes no time to make.
    let rows = gzip("1000,1000\n".repeat(100_000).as_bytes()).repeat(1000);
    refused(open(rows, &Options::default()), &["100 times"]);
    let endless = gzip(&vec![b'1'; 1 << 20]).repeat(1000);
    refused(open(endless.clone(), &Options::default()), &["line 1", "16 MiB"]);
    refused(Chunks::open(on_disk(&endless).path(), &Options::default()).map(|_| ()), &["16 MiB"]);

    let small = within(Limits { bytes: 100_000, ..Limits::default() });
    refused(open(xlsx::workbook(&[("S", &" ".repeat(200_000))]), &small), &["limit"]);
}

#[test]
fn small_files_that_stand_for_huge_tables() {
    let head = lines("@relation t", 30_000, |column| format!("@attribute a{column} real"));
    refused(
        open(head + "@data\n" + &"{}\n".repeat(30_000), &Options::default()),
        &["30000 rows of 30000"],
    );

    let name = |at: usize| [at / 676, at / 26 % 26, at % 26].map(|it| (b'A' + it as u8) as char);
    let cell = |at: usize| {
        format!(r#"<row><c r="{}{}"><v>1</v></c></row>"#, String::from_iter(name(at)), at + 1)
    };
    let diagonal: String = (0..4000).map(cell).collect();
    refused(open(xlsx::workbook(&[("S", &diagonal)]), &Options::default()), &["100 times"]);

    let names = lines("name,y", 30_000, |row| format!("n{row},{}", row % 2));
    let data =
        data(names, &Choices { features: vec!["name".into()], ..Choices::default() }).unwrap();
    refused(recipe(&data, Scaling::None).apply(data.table()), &["\"name\" has 30000", "--drop"]);
}

#[test]
fn a_caller_can_lower_each_limit() {
    let usual = Limits::default();
    let lowered = [
        Limits { bytes: 1000, ..usual },
        Limits { line: 40, ..usual },
        Limits { rows: 343, ..usual },
        Limits { columns: 7, ..usual },
        Limits { cells: 344 * 8 - 1, ..usual },
    ];
    for limits in lowered {
        refused(open(PENGUINS, &within(limits)), &["limit"]);
    }
    let exact = Limits { rows: 344, columns: 8, cells: 344 * 8, ..usual };
    assert_eq!(open(PENGUINS, &within(exact)).unwrap().rows(), 344);
}
