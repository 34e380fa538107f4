//! .xlsx, against the cell types of ECMA-376.

use crate::*;
use tables::Kind;

/// A workbook with these sheets, each a name and the XML of its rows. Style 1 shows a date.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATION}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut relations, mut parts) = (String::new(), String::new(), Vec::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let root = relation(0, "officeDocument", "xl/workbook.xml");
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/styles.xml".into(), styles.into()),
        ("xl/sharedStrings.xml".into(), "<sst><si><t>shared, \"text\"</t></si></sst>".into()),
    ]);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, contents) in parts {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The XML of the rows of some CSV.
pub fn sheet(csv: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(_) => format!("<c><v>{cell}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    csv.lines()
        .map(|row| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>()))
        .collect()
}

pub const EVERY_TYPE: &str = r#"<row r="4"><c r="A4"><v>1.234</v></c><c s="1"><v>45322</v></c>
    <c t="b"><v>1</v></c><c t="s"><v>0</v></c></row>
    <row r="5"><c t="e"><v>#DIV/0!</v></c><c s="1"><v>45322.75</v></c><c r="D5" t="str"><f>A1</f><v>a
b</v></c></row><row r="9"><c><f>1+1</f><v>2</v></c><c t="d"><v>2024-02-01</v></c><c t="b"><v>0</v></c></row>"#;

#[test]
fn cells_of_every_type() {
    let table = read(workbook(&[("One", &(sheet("A title\n\nx,day,ok,note") + EVERY_TYPE))]));
    assert_eq!(table.names(), ["x", "day", "ok", "note"]);
    assert_eq!(column(&table, 0), [Some(1.234), None, Some(2.0)]);
    assert_eq!(table.cells(0)[1..], ["2024-01-31", "TRUE", "shared, \"text\""]);
    assert_eq!(table.cells(1), ["#DIV/0!", "2024-01-31 18:00:00", "", "a\nb"]);
    assert_eq!((table.kind(1), table.line(2)), (Kind::Dates, 9));
}

#[test]
fn a_sheet_gives_what_its_csv_gives() {
    let points = |bytes: Vec<u8>| {
        let data = data(bytes, &target("species")).unwrap();
        recipe(&data, Scaling::Standard).apply(data.table()).unwrap()
    };
    assert!(points(workbook(&[("P", &sheet(PENGUINS))])) == points(PENGUINS.into()));
}

#[test]
fn the_table_is_found_among_sheets() {
    let (notes, first, second) =
        (sheet("Read me\nMade today"), sheet("a,b\n1,2\n3,4"), sheet("c,d\n5,6\n7,8"));
    let table = read(workbook(&[("Notes", &notes), ("Data", &first), ("Blank", "")]));
    noted(table.notes(), "sheet \"Data\"");

    let both = workbook(&[("Train", &first), ("Test", &second)]);
    refused(open(both.clone(), &Options::default()), &["--sheet", "\"Train\" and \"Test\""]);
    let named = |name: &str| {
        open(both.clone(), &Options { sheet: Some(name.into()), ..Options::default() })
    };
    assert_eq!(named("test").unwrap().names(), ["c", "d"]);
    assert_eq!(named("1").unwrap().names(), ["a", "b"]);
    refused(named("3"), &["no sheet"]);
}

#[test]
fn one_far_off_cell_costs_nothing() {
    let far = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>oops</t></is></c></row>"#;
    let table = read(workbook(&[("S", &(sheet("a,b\n1,2\n3,4\n5,6") + far))]));
    assert_eq!((table.rows(), table.width()), (3, 2));
    noted(table.notes(), "line 1048576");
}
