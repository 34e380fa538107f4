//! .npy, against NumPy's description of it.

use crate::*;
use prelude::Values;

pub fn npy(descr: &str, fortran: bool, shape: &str, values: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), values]
        .concat()
}

#[test]
fn every_number_type_in_both_byte_orders() {
    let cases: [(&str, &[u8], f64); 14] = [
        ("b1", &[1], 1.0),
        ("u1", &[200], 200.0),
        ("i1", &[0xfe], -2.0),
        ("u2", &[0xff, 0xfe], 65534.0),
        ("i2", &[0xff, 0xfe], -2.0),
        ("u4", &0xffff_fffe_u32.to_be_bytes(), 4294967294.0),
        ("i4", &(-16_777_217_i32).to_be_bytes(), -16777217.0),
        ("u8", &(1_u64 << 63).to_be_bytes(), 9223372036854775808.0),
        ("i8", &(-3_i64).to_be_bytes(), -3.0),
        ("f2", &[0xc1, 0x00], -2.5),
        ("f2", &[0x7b, 0xff], 65504.0),
        ("f2", &[0x00, 0x01], 1.0 / 16777216.0),
        ("f4", &1.5_f32.to_be_bytes(), 1.5),
        ("f8", &0.1_f64.to_be_bytes(), 0.1),
    ];
    for (kind, big, value) in cases {
        let little: Vec<u8> = big.iter().rev().copied().collect();
        for (order, bytes) in [('>', big), ('<', &little)] {
            let table = read(npy(&format!("'{order}{kind}'"), false, "(1,)", bytes));
            assert_eq!(column(&table, 0), [Some(value)], "{order}{kind}");
        }
    }
}

#[test]
fn fortran_order_and_further_axes() {
    let counting: Vec<u8> = (0..12).collect();
    let points =
        |fortran, shape| rows(read(npy("'|u1'", fortran, shape, &counting)).points().unwrap());
    assert_eq!(points(true, "(4, 3)")[1], [1.0, 5.0, 9.0]);
    assert_eq!(points(false, "(2, 2, 3)")[1], [6.0, 7.0, 8.0, 9.0, 10.0, 11.0]);
    // The value at (i, j, k) is i + 2j + 4k.
    assert_eq!(points(true, "(2L, 2L, 3L)")[1], [1.0, 5.0, 9.0, 3.0, 7.0, 11.0]);
}

#[test]
fn an_array_reaches_the_model_uncopied() {
    let values: Vec<f32> = (0..3_000_000).map(|value| value as f32).collect();
    let mut bytes = Vec::new();
    tables::write_npy(&mut bytes, &values, &[1_000_000, 3]).unwrap();
    assert_eq!((bytes.len() - 4 * values.len()) % 64, 0);
    let table = Table::open(on_disk(&bytes).path(), &Options::default()).unwrap();
    let data = Dataset::new(table, &no_target()).unwrap();
    let recipe = recipe(&data, data.default_scaling(Metric::Euclidean));
    let points = recipe.apply_rows(data.table(), data.rows()).unwrap();
    assert!(*points.values() == Values::F32(values));
    assert!(std::ptr::eq(points.values(), data.table().points().unwrap().values()));
}

#[test]
fn labels_come_from_numbers_strings_or_a_table() {
    let features = npy("'|u1'", false, "(3, 1)", &[1, 2, 3]);
    let letters: Vec<u8> = "é\0b,é\0".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let cases = [
        (npy("'|i1'", false, "(3,)", &[10, 2, 10]), ["10", "2", "10"]),
        (npy("'<U2'", false, "(3,)", &letters), ["é", "b,", "é"]),
        (npy("'|S2'", false, "(3,)", b"a\0bba\0"), ["a", "bb", "a"]),
        (b"text,mood\nfine,up\nawful,down\ngood,up\n".into(), ["up", "down", "up"]),
    ];
    for (file, expected) in cases {
        let choices = Choices { labels: Some(read(file)), ..target("mood") };
        assert_eq!(
            labels(&data(features.clone(), &choices).unwrap().target().unwrap().values),
            expected
        );
    }
    let short =
        Choices { labels: Some(read(npy("'|u1'", false, "(2,)", &[0, 1]))), ..Choices::default() };
    refused(data(features.clone(), &short), &["2 rows", "3 rows"]);
    refused(data(features, &Choices::default()), &["--labels"]);
}

#[test]
fn nan_is_a_gap_and_infinity_an_error() {
    let array =
        |values: [f32; 4]| npy("'<f4'", false, "(4,)", &values.map(f32::to_le_bytes).concat());
    let gappy = data(array([1.0, f32::NAN, 2.0, 9.0]), &no_target()).unwrap();
    assert_eq!(rows(&recipe(&gappy, Scaling::None).apply(gappy.table()).unwrap())[1], [2.0]);
    let whole = data(array([1.0, 2.0, 3.0, 4.0]), &no_target()).unwrap();
    refused(recipe(&whole, Scaling::None).apply(gappy.table()), &["row 1", "gap"]);
    refused(data(array([1.0, 2.0, f32::INFINITY, 4.0]), &no_target()), &["row 2", "inf"]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let cases = [
        ("'|O'", "(1,)", "Python objects"),
        ("'<c16'", "(1,)", "complex"),
        ("[('a', '<f8')]", "(1,)", "named fields"),
        ("'<f8'", "(0, 3)", "empty"),
        ("'<f8'", "(-1,)", "damaged"),
        ("'<f8'", "(3,)", "cut short"),
    ];
    for (descr, shape, problem) in cases {
        refused(open(npy(descr, false, shape, &[0; 16]), &Options::default()), &[problem]);
    }
}
