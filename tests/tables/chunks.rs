//! New rows in, and answers out, a piece at a time.

use crate::*;
use tables::{Chunks, CsvWriter};

fn chunks(bytes: &[u8]) -> Result<Vec<Table>> {
    Chunks::open(on_disk(bytes).path(), &Options::default())?.collect()
}

/// Every row's line and cells.
fn contents(tables: &[Table]) -> Vec<(usize, Vec<String>)> {
    tables.iter().flat_map(|it| (0..it.rows()).map(|row| (it.line(row), it.cells(row)))).collect()
}

#[test]
fn chunks_add_up_to_the_whole() {
    let long = "word ".repeat(60);
    let csv = lines("Title\nx;note", 30_000, |row| format!("{row},5;\"{long}\r\n{long}\"\r"))
        + "Total;1\n;\n";
    let head = "@relation t\n@attribute x real\n@attribute note string\n@data";
    let arff = lines(head, 30_000, |row| format!("{{0 {row}, 1 '{long}'}}\n% between"));
    let mut array = Vec::new();
    tables::write_npy(&mut array, &vec![0.5; 2_200_000], &[110_000, 20]).unwrap();
    for bytes in [csv.into_bytes(), arff.into_bytes()] {
        let pieces = chunks(&bytes).unwrap();
        assert!(pieces.len() > 1 && contents(&pieces).len() == 30_000);
        assert!(contents(&pieces) == contents(&[read(bytes)]));
    }
    let pieces = chunks(&array).unwrap();
    assert_eq!(
        pieces.iter().map(Table::rows).collect::<Vec<_>>(),
        [pieces[1].line(0), 110_000 - pieces[1].line(0)]
    );
}

#[test]
fn a_row_of_gaps_is_not_lost() {
    let lines = |text: &str| {
        contents(&chunks(text.as_bytes()).unwrap()).iter().map(|it| it.0).collect::<Vec<_>>()
    };
    assert_eq!(lines("a,b\n,\n1,2\n\n,\nNA,NA\n3,4\n,\n\n"), [2, 3, 5, 6, 7]);
    assert_eq!(lines("a\n1\n\n2\n\n"), [2, 3, 4]);
    assert_eq!(lines("a,b\n1,2\n,\n3,4"), [2, 3, 4]);
    refused(chunks(b"a,b\n"), &["no rows"]);
}

#[test]
fn the_decimal_mark_never_changes_midway() {
    let padding = "x".repeat(500);
    let file = |first: &str, last: &str| {
        lines(&format!("a;note\n{first};x"), 10_000, |_| format!("7;{padding}")) + last + ";x\n"
    };
    let last =
        |first, last| chunks(file(first, last).as_bytes()).map(|it| it[it.len() - 1].clone());
    assert_eq!(column(&last("1,5", "1.234").unwrap(), 0).pop(), Some(Some(1234.0)));
    assert_eq!(column(&last("1", "2,5").unwrap(), 0).pop(), Some(Some(2.5)));
    refused(last("1,5", "2.5").unwrap().numbers(0), &["line 10003", "2.5"]);
    refused(last("1.234", "2,5"), &["line 2", "--decimal"]);
}

#[test]
fn written_text_stays_text() {
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(["=1+1", "+cmd", "-2+3", "@a", " \t=x", "a;=b"]).unwrap();
    writer.row(["-1.5", "+2", "-1e-3", "-", "say \"hi\"", "two\nlines"]).unwrap();
    writer.row([""]).unwrap();
    let expected = "'=1+1,'+cmd,'-2+3,'@a,\"' \t=x\",\"a;=b\"\n\
                    -1.5,+2,-1e-3,-,\"say \"\"hi\"\"\",\"two\nlines\"\n\"\"\n";
    assert_eq!(String::from_utf8(writer.finish().unwrap()).unwrap(), expected);
}

#[test]
fn answers_are_written_as_the_file_was() {
    let table = read("a;b\n-1,5;x\n");
    let mut writer = CsvWriter::like(Vec::new(), &table);
    let share = writer.number(0.25);
    writer.row(table.cells(0).into_iter().chain([share])).unwrap();
    assert_eq!(writer.finish().unwrap(), b"-1,5;x;0,25\n");
}
